"""Running statistics of the last few seconds."""

from collections import deque

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fer_ros.kernel import kernel

CAPACITY = 1024
"""Most samples held, however closely their times follow each other."""
LEAST_WEIGHT = 1e-6
"""Weights are raised to this, so that samples that all weigh nothing count equally."""


class SlidingWindow:
    """The weighted mean and spread of arrays of one shape. A sample costs constant time."""

    def __init__(self) -> None:
        self._samples: deque[tuple[float, NDArray[np.float32], float]] = deque()
        self._sums = np.zeros((2, 0))
        self._until_resum = 0
        self.weight = 0.0
        """The sum of the samples' weights."""

    def __len__(self) -> int:
        return len(self._samples)

    def add(self, time: float, value: ArrayLike, weight: float, length: float) -> None:
        """Take a sample, and drop those that are `length` seconds or more older."""
        sample = np.array(value, np.float32, order="C")
        if self._samples and sample.shape != self._sums.shape[1:]:
            raise ValueError(f"a window of {self._sums.shape[1:]} cannot take {sample.shape}")
        weight = max(float(weight), LEAST_WEIGHT)
        self._samples.append((time, sample, weight))
        self._until_resum -= 1
        if self._until_resum < 0:
            self._resum()
        else:
            self._count(sample, weight)
        oldest = time - length + 1e-4  # So that rounded stamps do not change the count.
        while len(self) > CAPACITY or (len(self) > 1 and self._samples[0][0] <= oldest):
            _, sample, weight = self._samples.popleft()
            self._count(sample, -weight)

    @property
    def mean(self) -> NDArray[np.float32]:
        """The weighted mean of each element."""
        return (self._sums[0] / self.weight).astype(np.float32)

    @property
    def spread(self) -> NDArray[np.float32]:
        """The weighted standard deviation of each element."""
        mean, square = self._sums / self.weight
        return np.sqrt(np.maximum(square - mean * mean, 0)).astype(np.float32)

    def _count(self, sample: NDArray[np.float32], weight: float) -> None:
        _accumulate(self._sums.reshape(2, -1), sample.ravel(), weight)
        self.weight += weight

    def _resum(self) -> None:
        """Start the sums afresh, once a few turns of the window, so rounding never builds up."""
        self._sums = np.zeros((2, *self._samples[0][1].shape))
        self.weight = 0.0
        for _, sample, weight in self._samples:
            self._count(sample, weight)
        self._until_resum = 4 * len(self)


@kernel
def _accumulate(sums: NDArray[np.float64], sample: NDArray[np.float32], weight: float) -> None:
    for n in range(len(sample)):
        value = np.float64(sample[n])
        sums[0, n] += weight * value
        sums[1, n] += weight * value * value
