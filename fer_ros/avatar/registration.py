"""The registration stage: one sliding Emotion Avatar Image a face."""

from collections.abc import Callable, Iterable

import numpy as np

from fer_ros.avatar.aligner import Aligner
from fer_ros.avatar.window import SlidingWindow
from fer_ros.models.model import load_model
from fer_ros.parameters import RegistrationParameters
from fer_ros.results import FACE_SIZE, Avatar, FaceCrop, Image


class Registration:
    """Aligns each face's crops to the model's reference, and averages them over a window.

    Training and ablations may give their own `align`: the `Aligner` of another reference, or
    `np.asarray` for no flow.
    """

    def __init__(
        self, parameters: RegistrationParameters, align: Callable[[Image], Image] | None = None
    ) -> None:
        self.parameters = parameters
        self._align = align or Aligner(load_model(parameters.model).reference)
        self._windows: dict[str, SlidingWindow] = {}

    def process(self, time: float, crops: Iterable[FaceCrop]) -> tuple[Avatar, ...]:
        """Take the crops of everyone in view. A face that is not among them has left."""
        windows, avatars = {}, []
        for crop in crops:
            window = windows[crop.face_id] = self._windows.get(crop.face_id, SlidingWindow())
            window.add(time, self._align(crop.image), crop.weight, self.parameters.window)
            avatars.append(Avatar(crop, np.rint(window.mean).astype(np.uint8)))
        self._windows = windows
        return tuple(avatars)

    def reset(self) -> None:
        """Forget every face."""
        self._windows = {}

    def warm_up(self) -> None:
        """Compile the kernels, or load them from the cache."""
        SlidingWindow().add(0.0, self._align(np.zeros((FACE_SIZE, FACE_SIZE), np.uint8)), 1.0, 1.0)
