"""Read the next annotated image with cv_bridge, and save it. Needs a ROS installation's cv_bridge.

Start fer_ros, then: python3 examples/save_snapshot.py snapshot.png
"""

import argparse
from pathlib import Path

import cv2
import rclpy
from cv_bridge import CvBridge
from rclpy.task import Future
from sensor_msgs.msg import Image

TOPIC = "/fer/annotated"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("png", type=Path, help="a file that does not exist yet")
    path = parser.parse_args().png
    if path.exists():
        parser.error(f"{path} exists already")

    rclpy.init()
    node, arrival = rclpy.create_node("snapshot"), Future()
    node.create_subscription(Image, TOPIC, arrival.set_result, 1)
    rclpy.spin_until_future_complete(node, arrival, timeout_sec=60)
    if not arrival.done():
        raise SystemExit(f"No image came on {TOPIC}. Is fer_ros running?")

    picture = CvBridge().imgmsg_to_cv2(arrival.result(), desired_encoding="bgr8")
    path.write_bytes(cv2.imencode(".png", picture)[1])
