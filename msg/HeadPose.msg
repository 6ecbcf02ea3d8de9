# One person's head in one image.

string face_id  # Legal in a topic name; never repeats across restarts or cameras.
string name  # Empty unless the person is enrolled.

# The face frame (x out of the face, y to the person's left, z up) in the camera's optical frame.
geometry_msgs/Pose pose

# All 0 for an upright face that looks at the lens; they apply in this order.
float32 yaw_deg  # Positive moves the nose to image right.
float32 pitch_deg  # Positive looks down.
float32 roll_deg  # Positive turns the face anticlockwise in the picture.

sensor_msgs/RegionOfInterest roi  # The part of the face that is inside the image.
float32 confidence  # 0 to 1.
string looking_at  # Another face_id, "robot", or empty.
