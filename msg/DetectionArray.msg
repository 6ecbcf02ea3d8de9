# The result of one search for faces.

std_msgs/Header header
Detection[] detections
