"""The standard messages that come with images, whether rclpy or rosbags made them."""

from typing import Any

from fer_ros.camera import Camera

IMAGE = "sensor_msgs/msg/Image"
COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"


def seconds(stamp: Any) -> float:
    """A `builtin_interfaces/Time` in seconds."""
    return float((stamp.sec * 10**9 + stamp.nanosec) / 10**9)


def info_topic(image_topic: str) -> str:
    """The `camera_info` topic that goes with a raw or compressed image topic."""
    namespace, slash, _ = image_topic.removesuffix("/compressed").rpartition("/")
    return f"{namespace}{slash}camera_info"


def decode_camera(info: Any, image_topic: str = "") -> Camera | None:
    """The calibration in a `CameraInfo`. On an `image_rect` topic the lens is already undone."""
    k, d, p = (info.k, info.d, info.p) if hasattr(info, "k") else (info.K, info.D, info.P)
    if "image_rect" in image_topic and p[0] > 0:
        k, d = [*p[0:3], *p[4:7], *p[8:11]], ()
    return Camera.from_info(info.width, info.height, k, d, info.distortion_model)
