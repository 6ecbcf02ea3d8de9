"""Decorrelated local phase quantisation (Ojansivu and Heikkilä 2008)."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from fer_ros.expression.histograms import block_histograms
from fer_ros.kernel import kernel
from fer_ros.results import Image

Singles = NDArray[np.float32]
BINS = 256
ZERO = 0.01
"""Coefficients down to minus this count as 0, so that rounding does not code flat patches."""


def lpq(image: Image, blocks: int, size: int = 9, a: float = 1 / 7, rho: float = 0.9) -> Singles:
    """Describe a grey image by `blocks` x `blocks` histograms of 256 bins, each summing to 1.

    `size` is the odd side M of the window, `a` the frequency, `rho` adjacent pixels' correlation.
    """
    return block_histograms(lpq_codes(image, size, a, rho), blocks, BINS)


def lpq_codes(image: Image, size: int = 9, a: float = 1 / 7, rho: float = 0.9) -> Image:
    """Code each whole window by the signs of its eight decorrelated Fourier coefficients."""
    height, width = image.shape
    pixels = np.ascontiguousarray(image, np.float32).ravel()
    codes = _codes(pixels, width, *filters(size, a, rho)).reshape(height, width)
    return np.ascontiguousarray(codes[: max(height - size + 1, 0), : max(width - size + 1, 0)])


@cache
def filters(size: int, a: float, rho: float) -> tuple[Singles, Singles]:
    """Return the taps (1, cosine, sine), and the rotations of the real and the imaginary parts.

    The rotations decorrelate the coefficients at (a, 0), (0, a), (a, a) and (a, -a) where pixels
    correlate by rho ** distance. Real parts are even and imaginary ones odd, so they never mix.
    """
    offsets = np.arange(size) - size // 2
    y, x = (axis.ravel() for axis in np.meshgrid(offsets, offsets, indexing="ij"))
    phases = 2 * np.pi * a * np.array([x, y, x + y, x - y])
    correlation = rho ** np.hypot(x - x[:, None], y - y[:, None])
    # Unequal scales part equal eigenvalues, and signs are fixed, so that all machines agree.
    sines = np.sin(phases) * (1 + 1e-6 * np.arange(4))[:, None]
    axes = np.array([np.linalg.eigh(w @ correlation @ w.T)[1].T for w in (np.cos(phases), sines)])
    axes *= np.sign(axes @ [1, 2, 4, 8])[..., None]
    angles = 2 * np.pi * a * offsets
    return np.array([np.ones(size), np.cos(angles), np.sin(angles)], np.float32), axes.astype("f4")


@kernel
def _filter(signal: Singles, taps: Singles, step: int) -> Singles:
    """Correlate with the three sets of taps, which lie `step` samples apart."""
    count = max(len(signal) - (taps.shape[1] - 1) * step, 0)
    out = np.zeros((3, count), np.float32)
    for k in range(taps.shape[1]):
        shifted, cosine, sine = signal[k * step :], taps[1, k], taps[2, k]
        for n in range(count):
            out[0, n] += shifted[n]
            out[1, n] += shifted[n] * cosine
            out[2, n] += shifted[n] * sine
    return out


@kernel
def _codes(pixels: Singles, width: int, taps: Singles, rotations: Singles) -> Image:
    """Code a flattened image, in strips that fit the cache. Windows start at their own index."""
    codes = np.zeros(len(pixels), np.uint8)
    strip, reach = 1024, (taps.shape[1] - 1) * (width + 1)
    for start in range(0, len(pixels) - reach, strip):
        columns = _filter(pixels[start : start + strip + reach], taps, width)
        flat = _filter(columns[0], taps, 1)
        cos = _filter(columns[1], taps, 1)
        sin = _filter(columns[2], taps, 1)
        out = codes[start:]
        for k in range(4):
            r0, r1, r2, r3 = rotations[0, k]
            i0, i1, i2, i3 = rotations[1, k]
            for n in range(flat.shape[1]):
                cc, ss, cs, sc = cos[1, n], sin[2, n], cos[2, n], sin[1, n]
                real = r0 * flat[1, n] + r1 * cos[0, n] + r2 * (cc - ss) + r3 * (cc + ss)
                imag = i0 * flat[2, n] + i1 * sin[0, n] + i2 * (cs + sc) + i3 * (cs - sc)
                out[n] |= ((real >= np.float32(-ZERO)) | (imag >= np.float32(-ZERO)) << 4) << k
    return codes
