"""Gradient refinement of a pose: Gauss-Newton steps on the robust cost."""

import numpy as np

from fer_ros.kernel import kernel
from fer_ros.results import Floats
from fer_ros.tracking.likelihood import costs, gains, intensities, robust_weight
from fer_ros.tracking.points import BLOCK_POINTS

_STEPS = 3
_PROBE = 0.25
"""The finite difference, in standard deviations of the motion."""


@kernel
def refined(
    view: tuple[Floats, Floats, Floats, Floats, Floats],
    means: Floats,
    spreads: Floats,
    seed: Floats,
    expected: Floats,
    motion: Floats,
) -> tuple[Floats, float]:
    """The state near `seed` that best explains the patch, and its cost.

    `view` holds the first five arguments of `intensities`. The cost is the robust one, plus the
    squared distance from the `expected` state in standard deviations of the `motion`.
    """
    probes = np.empty((7, 6))
    for p in range(7):
        for i in range(6):
            probes[p, i] = seed[i] + (_PROBE * motion[i] if p == i + 1 else 0.0)
    for _ in range(_STEPS):
        system = _normal_equations(intensities(*view, probes), means, spreads)
        for i in range(6):
            system[i, i] += 1.0
            system[i, 6] += (expected[i] - probes[0, i]) / motion[i]
        _solve(system)
        for p in range(7):
            for i in range(6):
                probes[p, i] += system[i, 6] * motion[i]
    cost = float(costs(intensities(*view, probes[:1]), means, spreads, 3)[0])
    for i in range(6):
        cost += ((probes[0, i] - expected[i]) / motion[i]) ** 2
    return probes[0], cost


@kernel
def _normal_equations(seen: Floats, means: Floats, spreads: Floats) -> Floats:
    """[J'WJ | -J'Wd], from the intensities at a state and at its six probes."""
    fitted = gains(seen, means, spreads, 2)
    system, slopes = np.zeros((6, 7)), np.empty(7)
    for n in range(len(seen)):
        gain = fitted[n // BLOCK_POINTS]
        distance = (gain[0] * seen[n, 0] - means[n]) / spreads[n]
        weight, slopes[6] = robust_weight(distance) * (seen[n, 0] >= 0), -distance
        for i in range(6):
            change = gain[i + 1] * seen[n, i + 1] - gain[0] * seen[n, 0]
            slopes[i] = change / (spreads[n] * _PROBE) if seen[n, i + 1] >= 0 else 0.0
        for i in range(6):
            for j in range(7):
                system[i, j] += weight * slopes[i] * slopes[j]
    return system


@kernel
def _solve(system: Floats) -> None:
    """Gauss-Jordan on a positive definite [A | b], leaving the solution in the last column."""
    for i in range(6):
        pivot = 1 / system[i, i]
        for j in range(7):
            system[i, j] *= pivot
        for row in range(6):
            factor = system[row, i] if row != i else 0.0
            for j in range(7):
                system[row, j] -= factor * system[i, j]
