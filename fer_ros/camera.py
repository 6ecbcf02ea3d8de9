"""A camera's geometry: where pixels look, and how the picture is stretched around them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Camera:
    """A calibration for images of one size, in the terms of `sensor_msgs/CameraInfo`."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()
    distortion_model: str = "plumb_bob"

    @classmethod
    def from_info(
        cls, width: int, height: int, k: Sequence[float], d: Sequence[float], model: str
    ) -> "Camera | None":
        """Read the fields of a `CameraInfo`; None if they hold no calibration."""
        fx, fy, cx, cy = (float(k[i]) for i in (0, 4, 2, 5))
        if min(width, height, fx, fy) <= 0 or not all(map(math.isfinite, (*k, *d))):
            return None
        return cls(width, height, fx, fy, cx, cy, tuple(map(float, d)), model or "plumb_bob")

    @classmethod
    def from_field_of_view(cls, width: int, height: int, degrees: float) -> "Camera":
        """Assume a plain lens that sees `degrees` along the image's long side."""
        focal = max(width, height) / 2 / math.tan(math.radians(degrees) / 2)
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    def resized(self, width: int, height: int) -> "Camera":
        """The same lens at another resolution. Another aspect ratio is taken as a central crop."""
        scale = max(width / self.width, height / self.height)
        return replace(
            self,
            width=width,
            height=height,
            fx=self.fx * scale,
            fy=self.fy * scale,
            cx=(self.cx - (self.width - 1) / 2) * scale + (width - 1) / 2,
            cy=(self.cy - (self.height - 1) / 2) * scale + (height - 1) / 2,
        )
