"""The avatar reference: Algorithm 1 of Yang and Bhanu."""

from collections.abc import Iterator, Sequence

import numpy as np

from fer_ros.avatar.aligner import Aligner
from fer_ros.errors import InputError
from fer_ros.results import Image


def reference_levels(sequences: Sequence[Sequence[Image]]) -> Iterator[Image]:
    """Yield the references of level 0, 1, 2 and so on, from sequences of grey crops.

    Level 0 is the mean of all crops. Each later level is the mean of the sequences' Emotion Avatar
    Images, each the mean of a sequence's crops once they are aligned to the level before.
    """
    sequences = [crops for crops in sequences if len(crops)]
    if not sequences:
        raise InputError("the avatar reference needs at least one face")
    mean = sum(np.sum(crops, axis=0) for crops in sequences) / sum(map(len, sequences))
    while True:
        reference = np.rint(mean).astype(np.uint8)
        yield reference
        align = Aligner(reference)
        avatars = (np.mean([align(crop) for crop in crops], axis=0) for crops in sequences)
        mean = sum(avatars) / len(sequences)
