"""The stages' values as ROS messages, and back."""

from dataclasses import asdict
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, Quaternion
from sensor_msgs.msg import Image, RegionOfInterest
from std_msgs.msg import Header

from fer_ros import msg, results
from fer_ros.results import Avatar, Box, Detection, Emotion, Event, FaceCrop, Head, Probabilities


def header_to_ros(header: Any) -> Header:
    """From a header that `rosbags` parsed."""
    stamp = Time(sec=header.stamp.sec, nanosec=header.stamp.nanosec)
    return Header(stamp=stamp, frame_id=header.frame_id)


def image_to_ros(image: results.Image, header: Header | None = None) -> Image:
    """From a BGR or grey array."""
    message = Image(
        header=header or Header(),
        height=image.shape[0],
        width=image.shape[1],
        encoding="mono8" if image.ndim == 2 else "bgr8",
        step=image[0].size,
    )
    message.data.frombytes(np.ascontiguousarray(image).data.cast("B"))
    return message


def image_from_ros(message: Image) -> results.Image:
    """From an image that `image_to_ros` made."""
    channels = () if message.encoding == "mono8" else (3,)
    return np.frombuffer(message.data, np.uint8).reshape(message.height, message.width, *channels)


def detection_to_ros(detection: Detection) -> msg.Detection:
    """From the detector's."""
    return msg.Detection(**_floats(**detection.box._asdict(), score=detection.score))


def detection_from_ros(message: msg.Detection) -> Detection:
    """For the tracker."""
    return Detection(Box(message.x, message.y, message.width, message.height), message.score)


def head_to_ros(head: Head, width: int, height: int) -> msg.HeadPose:
    """From the tracker's, in an image of this size."""
    box = head.box
    left, right = (round(min(max(x, 0), width)) for x in (box.x, box.x + box.width))
    top, bottom = (round(min(max(y, 0), height)) for y in (box.y, box.y + box.height))
    return msg.HeadPose(
        face_id=head.face_id,
        name=head.name,
        pose=Pose(
            position=Point(**_floats(**dict(zip("xyz", head.position, strict=True)))),
            orientation=Quaternion(**_floats(**dict(zip("xyzw", head.orientation, strict=True)))),
        ),
        roi=RegionOfInterest(x_offset=left, y_offset=top, width=right - left, height=bottom - top),
        looking_at=head.looking_at,
        **_floats(yaw_deg=head.yaw_deg, pitch_deg=head.pitch_deg, roll_deg=head.roll_deg),
        confidence=float(head.confidence),
    )


def head_from_ros(message: msg.HeadPose) -> Head:
    """For a display."""
    roi, point, turn = message.roi, message.pose.position, message.pose.orientation
    return Head(
        message.face_id,
        message.name,
        Box(roi.x_offset, roi.y_offset, roi.width, roi.height),
        message.yaw_deg,
        message.pitch_deg,
        message.roll_deg,
        (point.x, point.y, point.z),
        (turn.x, turn.y, turn.z, turn.w),
        message.confidence,
        message.looking_at,
    )


def crop_to_ros(crop: FaceCrop) -> msg.FaceCrop:
    """From the tracker's."""
    return msg.FaceCrop(
        face_id=crop.face_id,
        name=crop.name,
        image=image_to_ros(crop.image),
        weight=float(crop.weight),
        belief=crop.belief.tolist(),
    )


def crop_from_ros(message: msg.FaceCrop) -> FaceCrop:
    """For registration."""
    image, belief = image_from_ros(message.image), np.array(message.belief, np.float32)
    return FaceCrop(message.face_id, message.name, image, message.weight, belief)


def avatar_to_ros(avatar: Avatar) -> msg.Avatar:
    """From registration's."""
    return msg.Avatar(crop=crop_to_ros(avatar.crop), image=image_to_ros(avatar.image))


def avatar_from_ros(message: msg.Avatar) -> Avatar:
    """For the classifier."""
    return Avatar(crop_from_ros(message.crop), image_from_ros(message.image))


def emotion_to_ros(emotion: Emotion) -> msg.Emotion:
    """From the classifier's."""
    return msg.Emotion(
        face_id=emotion.face_id,
        name=emotion.name,
        expression=emotion.expression,
        labels=list(emotion.probabilities),
        probabilities=list(map(float, emotion.probabilities.values())),
        **_floats(confidence=emotion.confidence, intensity=emotion.intensity),
    )


def emotion_from_ros(message: msg.Emotion) -> Emotion:
    """For a display."""
    return Emotion(
        message.face_id,
        message.name,
        message.expression,
        message.confidence,
        Probabilities(zip(message.labels, message.probabilities, strict=True)),
        message.intensity,
    )


def event_to_ros(event: Event, header: Header, episode_id: str) -> msg.EmotionEvent:
    """From the classifier's."""
    numbers = _floats(
        duration=event.duration, confidence=event.confidence, intensity=event.intensity
    )
    return msg.EmotionEvent(header=header, episode_id=episode_id, **asdict(event) | numbers)


def _floats(**values: Any) -> dict[str, float]:
    """Messages take neither integers nor NumPy's numbers for their floats."""
    return {name: float(value) for name, value in values.items()}
