# One avatar for every tracked face.

std_msgs/Header header
float64 time  # As in FaceCropArray.
Avatar[] avatars
