# A face turned frontal.

string face_id
string name
sensor_msgs/Image image  # mono8.
float64 weight  # How well the face was seen, 0 to 1.
float32[] belief  # The particle filter's probability for each of the model's labels.
