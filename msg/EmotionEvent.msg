# The start or the end of an episode of one expression. Every episode that starts also ends.

std_msgs/Header header
string episode_id  # The same in a start and in its end.
string face_id
string name
string expression
bool started  # False for an end.
string reason  # Why it ended: "changed", "unknown", "lost" or "stopped".
float32 duration  # Seconds.
float32 confidence  # The episode's peak so far.
float32 intensity  # The episode's peak so far.
