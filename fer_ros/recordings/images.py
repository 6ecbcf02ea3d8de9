"""Pixels from image messages, whether rclpy or rosbags made them, and from picture files."""

import io
from typing import Any, cast

import cv2
import numpy as np
import PIL.Image
from rosbags.image.image import ENCODINGMAP, convert_color

from fer_ros.errors import InputError
from fer_ros.picture import MAX_PIXELS, check_size
from fer_ros.results import Image

_ALIASES = {"8uc1": "mono8", "8uc3": "bgr8", "8uc4": "bgra8", "yuy2": "yuv422_yuy2"}
_DEPTH = ("16uc1", "32fc1", "64fc1", "16sc1", "32sc1")
_FORMATS = ("JPEG", "PNG", "BMP", "PPM", "TIFF", "WEBP")
_PLANAR = ("nv12", "nv21")


def is_depth(message: Any) -> bool:
    """Whether an `Image` or `CompressedImage` holds distances rather than a picture."""
    kind = (message.format if hasattr(message, "format") else message.encoding).lower()
    return kind.startswith(_DEPTH) or "compresseddepth" in kind


def decode_image(message: Any) -> Image:
    """Turn an `Image` or `CompressedImage` into contiguous `uint8` BGR or grey.

    Unpadded `bgr8` and `mono8` share the message's memory, which may be read-only.
    """
    if is_depth(message):
        raise InputError("it is a depth image; use the camera's colour or grey topic")
    if hasattr(message, "format"):
        image = decode_picture(message.data)
        mosaic = message.format.split(";")[0]
        if mosaic.startswith("bayer") and mosaic in ENCODINGMAP and image.ndim == 2:
            return _to_plain(image, mosaic)
        return image
    encoding = _ALIASES.get(message.encoding.lower(), message.encoding.lower())
    if encoding not in ENCODINGMAP:
        raise InputError(
            f"the encoding {message.encoding!r} is not supported (known: {', '.join(ENCODINGMAP)})"
        )
    return _to_plain(_pixels(message, encoding), encoding)


def decode_picture(data: Any) -> Image:
    """Decode the bytes of a JPEG, PNG or other picture file, upright, as `uint8` BGR or grey."""
    try:
        # Only the header is read here, so that an absurd size is refused before it is allocated.
        header = PIL.Image.open(io.BytesIO(data), formats=_FORMATS)
    except PIL.Image.DecompressionBombError:
        raise InputError(f"the picture has more than {MAX_PIXELS:,} pixels") from None
    except (OSError, ValueError):
        raise InputError(f"its {len(data)} bytes are not a JPEG, PNG or other picture") from None
    check_size(*header.size)
    image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_ANYCOLOR)
    if image is None:
        raise InputError(f"the {header.format} data is damaged or cut short")
    return cast(Image, image)


def _pixels(message: Any, encoding: str) -> Image:
    """View a raw image's buffer as rows x columns x channels, keeping each sample's high byte."""
    width, height = message.width, message.height
    check_size(width, height)
    bits, _, _, channels = ENCODINGMAP[encoding]
    size = bits // 8
    rows = height * 3 // 2 if encoding in _PLANAR else height
    row = width * channels * size
    step = message.step or row
    data = np.frombuffer(message.data, np.uint8)
    if step < row and len(data) == rows * row:  # Some drivers give the step in pixels.
        step = row
    if step < row or len(data) < step * (rows - 1) + row:
        raise InputError(
            f"the buffer is too short: {len(data)} bytes, {message.step} a row, "
            f"for a {width}x{height} {encoding} image"
        )
    high_byte = 0 if message.is_bigendian else size - 1
    strides = (step, channels * size, size)
    pixels: Image = np.ndarray((rows, width, channels), np.uint8, data, high_byte, strides)
    return np.ascontiguousarray(pixels[..., 0] if channels == 1 else pixels)


def _to_plain(pixels: Image, encoding: str) -> Image:
    """Convert 8-bit samples that are laid out as in `encoding` to BGR, unless they are grey."""
    if encoding.startswith("mono"):
        return pixels
    try:
        return cast(Image, convert_color(pixels, encoding.replace("16", "8"), "bgr8"))
    except cv2.error:
        raise InputError(f"a {encoding} image cannot have an odd width or height") from None
