"""The reference and the registration stage, on shifted copies of a photographed face."""

from itertools import islice

import cv2
import numpy as np
import pytest
from skimage.data import astronaut

from fer_ros.avatar.aligner import Aligner
from fer_ros.avatar.reference import reference_levels
from fer_ros.avatar.registration import Registration
from fer_ros.errors import InputError
from fer_ros.parameters import RegistrationParameters
from fer_ros.results import FaceCrop

PHOTO = cv2.cvtColor(astronaut(), cv2.COLOR_RGB2GRAY)
SHIFTS = [(-3, 0), (3, 1), (0, -3), (0, 2), (0, 0)]


def face(dx=0, dy=0):
    return PHOTO[70 + dy :, 176 + dx :][:96, :96]


def error(image):
    return abs(image.astype(float) - face())[10:-10, 10:-10].mean()


def crop(face_id, image, weight=1.0):
    return FaceCrop(face_id, "", np.broadcast_to(np.uint8(image), (96, 96)), weight, np.ones(7))


def test_the_reference_starts_as_the_mean_and_sharpens():
    faces = [face(*shift) for shift in SHIFTS]
    mean, first = islice(reference_levels([faces[:2], [], faces[2:]]), 2)
    np.testing.assert_allclose(mean, np.mean(faces, axis=0), atol=0.5)
    assert error(first) < 0.7 * error(mean)


def test_later_levels_weigh_sequences_and_not_frames():
    dark, light = np.zeros((96, 96), np.uint8), np.full((96, 96), 200, np.uint8)
    assert [r.mean() for r in islice(reference_levels([[dark] * 3, [light]]), 2)] == [50, 100]


def test_a_reference_needs_faces():
    with pytest.raises(InputError, match="at least one face"):
        next(reference_levels([[]]))


def test_the_avatar_of_a_shaking_face_is_sharp():
    stage = Registration(RegistrationParameters(), Aligner(face()))
    stage.warm_up()
    for n, shift in enumerate(SHIFTS):
        (avatar,) = stage.process(n / 10, [crop("a", face(*shift))])
    assert error(avatar.image) < 1 < error(np.mean([face(*s) for s in SHIFTS], axis=0)) / 5


def test_windows_are_weighted_and_never_mix_or_outlive_faces():
    stage = Registration(RegistrationParameters(window=1.0), np.asarray)

    def greys(time, *crops):
        return [avatar.image[0, 0] for avatar in stage.process(time, crops)]

    assert greys(0.0, crop("a", 0), crop("b", 200)) == [0, 200]
    assert greys(0.1, crop("b", 100), crop("a", 100, weight=0.25)) == [150, 20]
    assert greys(0.2, crop("b", 0, weight=0.0)) == [150]
    assert greys(0.3, crop("a", 77)) == [77]
    stage.parameters = RegistrationParameters(window=0.2)
    assert greys(0.6, crop("a", 11)) == [11]
    stage.reset()
    assert greys(0.7, crop("a", 99)) == [99]


def test_a_crop_of_another_size_is_refused():
    with pytest.raises(InputError, match="96, 96"):
        Aligner(face())(PHOTO)
