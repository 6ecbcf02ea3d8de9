"""Each node's parameters: those of its stage, and those that only make sense in a graph."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import ConfigDict, field_serializer

from fer_ros.errors import InputError
from fer_ros.nodes.graph import Values
from fer_ros.parameters import (
    ClassifierParameters,
    DetectorParameters,
    ParameterGroup,
    Parameters,
    RegistrationParameters,
    TrackerParameters,
    parameter,
)

SIMULATION = "simulation://"


class CameraSettings(ParameterGroup):
    """Parameters of the camera node."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    source: str = parameter(
        "0", f"Camera index, video, picture, image folder, bag, stream URL, or `{SIMULATION}`."
    )
    topic: str = parameter("", "The image topic to play, if the source is a bag with several.")
    loop: bool = parameter(False, "Start a recording again when it ends.", live=True)
    frame_id: str = parameter(
        "", "The optical frame's name; empty for a bag's own, or `<namespace>_camera`."
    )
    jpeg_quality: int = parameter(90, "Quality of `image_raw/compressed`.", ge=1, le=100, live=True)
    wait_for_stages: bool = parameter(
        False, "Hold a recording until all stages are ready. A launched graph turns this on."
    )

    @field_serializer("source")
    def _without_password(self, source: str) -> str:
        """Anyone in the ROS domain can read a parameter."""
        return re.sub("://.*@", "://", source)


class _Images(ParameterGroup):
    image_transport: Literal["auto", "raw", "compressed"] = parameter(
        "auto", "`auto` takes raw images if there are any, and otherwise `<topic>/compressed`."
    )


class _Conventions(ParameterGroup):
    ros4hri: bool = parameter(
        True, "Publish TF and the REP-155 topics, where their message packages are installed."
    )


class DetectorSettings(_Images, DetectorParameters):
    """Parameters of the face detector node."""


class TrackerSettings(_Conventions, _Images, TrackerParameters):
    """Parameters of the head tracker node."""

    fixed_frame: str = parameter(
        "", "A TF frame that stands still, such as `odom`, if the camera turns."
    )


class ClassifierSettings(_Conventions, ClassifierParameters):
    """Parameters of the classifier node."""


class ViewerSettings(ParameterGroup):
    """Parameters of the live page."""

    port: int = parameter(8080, "Port of the page on loopback; 0 for any free one.", ge=0, le=65535)


SETTINGS: dict[str, type[ParameterGroup]] = {
    "camera": CameraSettings,
    "face_detector": DetectorSettings,
    "head_tracker": TrackerSettings,
    "registration": RegistrationParameters,
    "classifier": ClassifierSettings,
    "viewer": ViewerSettings,
}
_OURS = {name for group in SETTINGS.values() for name in group.model_fields}
_OF_ROS = re.compile(
    r"(use_sim_time|start_type_description_service)=(True|False)"
    r"|qos_overrides\./[\w/]+\.(publisher|subscription)\.("
    r"reliability='(reliable|best_effort|system_default)'"
    r"|durability='(volatile|transient_local|system_default)'"
    r"|history='(keep_last|keep_all|system_default)'"
    r"|liveliness='(automatic|manual_by_topic|system_default)'"
    r"|(depth|deadline|lifespan|liveliness_lease_duration)=\d+)"
)
_ROS_NAMES = ("use_sim_time", "start_type_description_service", "qos_overrides.")


def checked_settings(node: str, values: Values) -> Any:
    """A node's settings. Those of other nodes are passed over; bad or unknown ones are refused."""
    group, own = SETTINGS[node], {}
    for name, value in values.items():
        if name.startswith(_ROS_NAMES):
            if not _OF_ROS.fullmatch(f"{name}={value!r}"):
                raise InputError(f"parameter {name!r} is {value!r}: ROS has no such setting")
        elif name not in _OURS:
            raise InputError(f"unknown parameter {name!r} (known: {', '.join(sorted(_OURS))})")
        elif name in group.model_fields:
            own[name] = value
    return group.checked(**own)


def pipeline_keywords(parameters: Mapping[str, Values]) -> dict[str, Any]:
    """The keywords that make a `Pipeline` work like nodes with these parameters."""
    return {
        name: value
        for node, values in parameters.items()
        for name, value in checked_settings(node, values).model_dump(exclude_unset=True).items()
        if name in Parameters.model_fields
    }
