"""Reading and writing what people have: videos, pictures, bags, image messages and labels."""

from fer_ros.recordings.recording import Frame, Recording
from fer_ros.recordings.sources import open_recording

__all__ = ["Frame", "Recording", "open_recording"]
