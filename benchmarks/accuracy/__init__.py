"""How right fer_ros is, on people that no model has trained on."""
