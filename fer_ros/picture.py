"""What the stages accept as an image."""

import numpy as np

from fer_ros.errors import InputError
from fer_ros.results import Image

MIN_SIDE = 16
MAX_PIXELS = 2**26


def checked(image: Image) -> Image:
    """The image as H x W grey or H x W x 3 BGR, or an `InputError` that says what is wrong."""
    if not isinstance(image, np.ndarray):
        raise InputError(f"the image must be a NumPy array, not {type(image).__name__}")
    if image.dtype != np.uint8 or image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,)):
        raise InputError(
            f"the image must be uint8, H x W grey or H x W x 3 BGR, not {image.dtype} {image.shape}"
        )
    check_size(image.shape[1], image.shape[0])
    return image[..., 0] if image.shape[2:] == (1,) else image


def check_size(width: int, height: int) -> None:
    """Refuse a size that no camera gives."""
    if min(width, height) < MIN_SIDE or width * height > MAX_PIXELS:
        raise InputError(
            f"the image is {width}x{height} pixels; it must have at least {MIN_SIDE} a side, "
            f"and at most {MAX_PIXELS:,} in all"
        )
