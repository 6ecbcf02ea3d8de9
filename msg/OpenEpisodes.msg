# The episodes that one run of the classifier has started, and not yet ended.

string run
EmotionEvent[] starts
