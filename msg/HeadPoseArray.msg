# Every head in one image; empty when nobody is there.

std_msgs/Header header  # The image's own.
HeadPose[] poses
