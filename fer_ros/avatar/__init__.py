"""The Emotion Avatar Image of Yang and Bhanu (2012): register faces, then average them."""
