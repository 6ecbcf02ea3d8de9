# Every face's expression; empty when nobody is there.

std_msgs/Header header  # That of the newest image in the windows.
Emotion[] emotions
