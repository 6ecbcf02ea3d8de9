# The Emotion Avatar Image of one face's window.

FaceCrop crop  # The newest crop in the window.
sensor_msgs/Image image  # mono8.
