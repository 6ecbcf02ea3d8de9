# The expression that one face shows.

string face_id
string name  # Empty unless the person is enrolled.
string expression  # The most probable label, or "unknown" when there is too little evidence.
float32 confidence  # The probability of that label.
string[] labels
float32[] probabilities  # One for each label; both are empty when the expression is "unknown".
float32 intensity  # 0 to 1.
