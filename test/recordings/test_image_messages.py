import array
import json
import subprocess
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.data import astronaut

from fer_ros.errors import InputError
from fer_ros.recordings.images import decode_image

BGR = cv2.GaussianBlur(astronaut()[60:156, 160:288, ::-1].copy(), (0, 0), 1.5)
GREY = cv2.cvtColor(BGR, cv2.COLOR_BGR2GRAY)


def mosaic(pattern):
    pixels = np.empty_like(GREY)
    for place, colour in enumerate(pattern):
        rows, columns = slice(place // 2, None, 2), slice(place % 2, None, 2)
        pixels[rows, columns] = BGR[rows, columns, "bgr".index(colour)]
    return pixels


def wide(pixels):
    return pixels.astype(np.uint16) * 256 + 7


YUYV = cv2.cvtColor(BGR, cv2.COLOR_BGR2YUV_YUY2)
UYVY = YUYV[..., ::-1]
PIXELS = {
    **dict.fromkeys(("bgr8", "8UC3"), BGR),
    **dict.fromkeys(("mono8", "8UC1"), GREY),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), YUYV),
    **dict.fromkeys(("yuv422", "uyvy"), UYVY),
    "rgb8": BGR[..., ::-1],
    "bgra8": cv2.cvtColor(BGR, cv2.COLOR_BGR2BGRA),
    "rgba8": cv2.cvtColor(BGR, cv2.COLOR_BGR2RGBA),
    "mono16": wide(GREY),
    "rgb16": wide(BGR[..., ::-1]),
    **{f"bayer_{p}8": mosaic(p) for p in ("rggb", "bggr", "gbrg", "grbg")},
    "bayer_rggb16": wide(mosaic("rggb")),
}


def raw(encoding, padding=0, big_endian=False, **changes):
    pixels = PIXELS[encoding]
    ordered = pixels.astype(pixels.dtype.newbyteorder(">" if big_endian else "<"), order="C")
    rows = np.pad(ordered.reshape(len(pixels), -1).view(np.uint8), ((0, 0), (0, padding)))
    fields = {"height": len(rows), "width": pixels.shape[1], "step": rows.shape[1]}
    fields |= {"is_bigendian": int(big_endian), "data": array.array("B", rows.tobytes())}
    return SimpleNamespace(encoding=encoding, **fields | changes)


def compressed(form, image, suffix):
    return SimpleNamespace(format=form, data=cv2.imencode(suffix, image)[1].ravel())


def difference(image):
    return np.abs(image.astype(int) - (GREY if image.ndim == 2 else BGR)).mean()


@pytest.mark.parametrize("encoding", PIXELS)
@pytest.mark.parametrize(("padding", "big_endian"), [(0, False), (13, False), (4, True)])
def test_every_encoding_gives_the_same_picture(encoding, padding, big_endian):
    image = decode_image(raw(encoding, padding, big_endian))
    assert image.dtype == np.uint8
    assert image.flags.c_contiguous
    assert difference(image) <= (1.5 if encoding.startswith(("bayer", "yu", "uy")) else 0)


@pytest.mark.parametrize("encoding", ["bgr8", "mono8"])
def test_plain_images_are_not_copied(encoding):
    message = raw(encoding)
    assert np.shares_memory(decode_image(message), np.frombuffer(message.data, np.uint8))


@pytest.mark.parametrize(
    ("form", "image", "suffix"),
    [
        ("jpeg", BGR, ".jpg"),
        ("rgb8; jpeg compressed bgr8", BGR, ".jpg"),
        ("mono8; png compressed ", GREY, ".png"),
        ("mono16; png compressed ", wide(GREY), ".png"),
        ("yuv422_yuy2; jpeg compressed mono8", GREY, ".jpg"),
        ("bayer_rggb8; png compressed ", mosaic("rggb"), ".png"),
    ],
)
def test_compressed_images(form, image, suffix):
    assert difference(decode_image(compressed(form, image, suffix))) < 1.5


JPEG = compressed("jpeg", BGR, ".jpg").data


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (raw("bgr8", data=b"\0" * 100), "too short"),
        (raw("bgr8", width=0, height=0, data=b""), "0x0"),
        (raw("mono8", width=2**31, height=2**31), "at most"),
        (raw("yuyv", width=127), "odd width"),
        (SimpleNamespace(encoding="16UC1"), "depth"),
        (SimpleNamespace(encoding="h264"), "'h264' is not supported"),
        (compressed("32FC1; compressedDepth png", GREY, ".png"), "depth"),
        (compressed("png", np.zeros((9000, 9000), np.uint8), ".png"), "9000x9000"),
        (SimpleNamespace(format="jpeg", data=b""), "not a JPEG"),
        (SimpleNamespace(format="jpeg", data=JPEG[: len(JPEG) // 2]), "cut short"),
    ],
)
def test_a_bad_image_is_refused_with_its_cause(message, cause):
    with pytest.raises(InputError, match=cause):
        decode_image(message)


@given(st.sampled_from(list(PIXELS)), *[st.integers(0, 140)] * 2, st.integers(0, 900))
def test_any_stated_layout_is_decoded_or_refused(encoding, width, height, step):
    try:
        image = decode_image(raw(encoding, width=width, height=height, step=step))
    except InputError:
        return
    assert image.shape[:2] == (height, width)


BRIDGE = """
import json, sys, types, cv_bridge
message = types.SimpleNamespace(**json.loads(sys.argv[1]), data=sys.stdin.buffer.read())
sys.stdout.buffer.write(cv_bridge.CvBridge().imgmsg_to_cv2(message, "bgr8").tobytes())
"""


def test_pixels_agree_with_cv_bridge():
    python = ["/usr/bin/python3", "-I", "-c"]
    probe = [*python, "import cv_bridge"]
    if not Path(python[0]).exists() or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs the system's python3-cv-bridge")
    for encoding in ("rgb8", "rgba8", "yuv422", "bayer_rggb8", "bayer_gbrg8"):
        fields = dict(vars(message := raw(encoding)))
        data = fields.pop("data").tobytes()
        command = [*python, BRIDGE, json.dumps(fields)]
        theirs = subprocess.run(command, input=data, capture_output=True, check=True).stdout
        assert decode_image(message).tobytes() == theirs, encoding
