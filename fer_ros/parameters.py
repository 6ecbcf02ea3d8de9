"""Every parameter of the stages, defined once: type, default, range and description."""

from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fer_ros.errors import InputError

Group = TypeVar("Group", bound="ParameterGroup")


def parameter(default: Any, description: str, *, live: bool = False, **limits: Any) -> Any:
    """Define a parameter. A `live` one is read at each use, so it may change while running."""
    return Field(default, description=description, json_schema_extra={"live": live}, **limits)


class ParameterGroup(BaseModel):
    """An immutable, checked set of parameters."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def checked(cls: type[Group], **values: Any) -> Group:
        """Build the group, or raise an `InputError` that names each bad parameter."""
        try:
            return cls(**values)
        except ValidationError as error:
            faults = [
                f"unknown parameter {fault['loc'][0]!r} (known: {', '.join(cls.model_fields)})"
                if fault["type"] == "extra_forbidden"
                else f"parameter {fault['loc'][0]!r} is {fault['input']!r}: {fault['msg']}"
                for fault in error.errors()
            ]
            raise InputError("; ".join(faults)) from None


class _Picture(ParameterGroup):
    rotation: Literal[0, 90, 180, 270] = parameter(
        0, "Degrees clockwise by which the image must be turned to stand upright."
    )


class _Model(ParameterGroup):
    model: str = parameter("", "A model from `fer-ros train`; empty for the one that ships.")


class _Window(_Model):
    window: float = parameter(
        0.8, "Length of each face's sliding window, in seconds.", ge=0.1, le=10.0, live=True
    )


class _People(_Model):
    people: str = parameter(
        "", "Folder of enrolled people; empty for `fer_ros/people` in the user's data folder."
    )


class DetectorParameters(_Picture):
    """Parameters of face detection."""

    detector: Literal["auto", "yunet", "viola_jones"] = parameter(
        "auto", "`auto` is YuNet where its file can be had, and otherwise Viola-Jones."
    )
    detection_rate: float = parameter(
        3.0, "Searches for new faces, a second.", ge=0.1, le=60.0, live=True
    )
    detection_size: int = parameter(
        512, "Larger images are shrunk to this long side for the search.", ge=160, le=8192
    )


class TrackerParameters(_Picture, _People):
    """Parameters of head tracking."""

    field_of_view: float = parameter(
        60.0, "Degrees along the image's long side, without `camera_info`.", ge=5.0, le=150.0
    )
    min_face: int = parameter(
        0,
        "Narrowest face that is followed, in pixels; 0 for 1/32 of the image's long side, "
        "kept between 20 and 48.",
        ge=0,
        le=2000,
        live=True,
    )
    max_faces: int = parameter(32, "Most faces followed at once.", ge=1, le=256, live=True)
    particles: int = parameter(64, "Particles in each face's filter.", ge=16, le=10000)
    interest_points: Literal["paired", "edge", "random"] = parameter(
        "paired", "Where a template's 128 points lie: astride edges, on them, or anywhere."
    )
    emotion_rate: float = parameter(
        10.0, "Frontal crops, and so emotions, a second.", ge=1.0, le=60.0, live=True
    )
    seed: int = parameter(0, "Seed of the particle filters.", ge=0, le=2**31 - 1)


class RegistrationParameters(_Window):
    """Parameters of SIFT-flow registration."""


class ClassifierParameters(_Window, _People):
    """Parameters of expression recognition."""

    adapt: bool = parameter(True, "Adapt to each person as they are watched.", live=True)


class Parameters(
    DetectorParameters, TrackerParameters, RegistrationParameters, ClassifierParameters
):
    """The parameters of all stages: the keywords of `Pipeline`."""
