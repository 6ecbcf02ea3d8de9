"""Simulated conversations, whose ids, poses and expressions are known."""

from fer_ros.simulation.acting import Act
from fer_ros.simulation.conversation import Conversation, Truth

__all__ = ["Act", "Conversation", "Truth"]
