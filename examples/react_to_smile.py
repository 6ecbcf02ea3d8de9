"""Greet whoever starts to smile, by publishing a sentence on `/speech` for the robot to say.

Start fer_ros, then: python examples/react_to_smile.py
"""

from contextlib import suppress

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from std_msgs.msg import String

from fer_ros.msg import EmotionEvent


class Greeter(Node):
    """An event comes once an episode, so one smile gets one greeting."""

    def __init__(self) -> None:
        super().__init__("greeter")
        self._speech = self.create_publisher(String, "/speech", 10)
        self.create_subscription(EmotionEvent, "/fer/emotion_events", self._on_event, 10)

    def _on_event(self, event: EmotionEvent) -> None:
        if event.started and event.expression == "happy":
            sentence = f"Nice to see you smile, {event.name or 'stranger'}!"
            self.get_logger().info(sentence)
            self._speech.publish(String(data=sentence))


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Greeter())
