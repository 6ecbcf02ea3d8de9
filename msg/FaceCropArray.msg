# One crop for every tracked face. A face that is absent has left.

std_msgs/Header header
float64 time  # Seconds of image time, which keeps rising whatever the stamps do.
FaceCrop[] crops
