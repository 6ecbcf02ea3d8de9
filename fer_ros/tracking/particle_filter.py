"""The particle filter over pose and expression, with its refinement.

Each particle is a pose, and the expressions are summed over exactly. Beside the template's
expressions, the filter keeps how this very face has looked lately, which is far sharper evidence.
"""

import math

import numpy as np

from fer_ros.kernel import kernel
from fer_ros.results import Floats
from fer_ros.tracking import pose
from fer_ros.tracking.likelihood import ROUNDS, TEMPER, costs, gains, intensities
from fer_ros.tracking.points import BLOCK_POINTS
from fer_ros.tracking.refinement import refined
from fer_ros.tracking.shape import stretch
from fer_ros.tracking.template import Template

_WALK = np.array([0.015, 0.015, 0.04, 0.15, 0.18, 0.1])
"""The random walk in a second: metres, log scale and radians."""
_RECENT_SPREAD = 9.0
_RECENT_SECONDS = 0.15

Scene = tuple[Floats, Floats, Floats]
"""A soft patch at the standard exposure, the map from the image to it, and the lens's warp."""


class ParticleFilter:
    """Follows one face from a first `state`. `belief` is its posterior over expressions."""

    def __init__(
        self,
        template: Template,
        aspect: float,
        scene: Scene,
        state: Floats,
        count: int,
        rng: np.random.Generator,
    ) -> None:
        self.template, self.state, self._rng = template, state, rng
        self._particles = np.tile(state, (count, 1))
        self._shape = (template.points * stretch(aspect).astype(np.float32), template.normals)
        self._spreads = np.full(len(template.points), _RECENT_SPREAD, np.float32)
        seen = intensities(*scene, *self._shape, state[None])
        self._recent = np.abs(seen[:, 0])
        self.belief = _weigh(seen, *template[2:], self._recent, self._spreads)[1]

    def step(self, scene: Scene, expected: Floats, seconds: float) -> None:
        """Find the face in the next frame, where its speed says that it should be `expected`."""
        motion = _WALK * math.sqrt(seconds)
        motion[:2] *= math.exp(expected[pose.LOG_SCALE])
        noise = self._rng.standard_normal(((len(self._particles) + 1) // 2, 6))
        _walk(self._particles, expected - self.state, noise, motion)
        view = (*scene, *self._shape)
        recent = (self._recent, self._spreads)
        weights, self.belief = _weigh(
            intensities(*view, self._particles), *self.template[2:], *recent
        )
        seeds = (weights @ self._particles, expected)
        self.state = min((refined(view, *recent, s, expected, motion) for s in seeds), key=_cost)[0]
        shift = self.state - seeds[0]
        self._particles = _resampled(self._particles, weights, self._rng.random(), shift)

    def learn(self, scene: Scene, state: Floats, seconds: float) -> None:
        """Settle on a corrected `state` for this frame, and learn how the face looks there."""
        seen = intensities(*scene, *self._shape, np.array([self.state, state]))
        _learn(self._recent, self._spreads, seen, 1 - math.exp(-seconds / _RECENT_SECONDS))
        self._particles += state - self.state
        self.state = state


def _cost(candidate: tuple[Floats, float]) -> float:
    return candidate[1]


@kernel
def _walk(particles: Floats, drift: Floats, noise: Floats, motion: Floats) -> None:
    """Move the particles in pairs, by opposite steps, so that the walk adds no bias."""
    for p in range(len(particles)):
        for i in range(6):
            particles[p, i] += drift[i] + (1 - 2 * (p % 2)) * noise[p // 2, i] * motion[i]


@kernel
def _weigh(
    seen: Floats, means: Floats, spreads: Floats, recent: Floats, recent_spreads: Floats
) -> tuple[Floats, Floats]:
    """The two marginals of the joint posterior: over particles, and over expressions."""
    joint = np.empty((len(means), seen.shape[1]), np.float32)
    shared, least = costs(seen, recent, recent_spreads, ROUNDS), 1e9
    for e in range(len(means)):
        own = costs(seen, means[e], spreads[e], ROUNDS)
        for p in range(len(own)):
            joint[e, p] = own[p] + shared[p]
            least = min(least, joint[e, p])
    weights, belief, total = np.zeros(len(shared)), np.zeros(len(means)), 0.0
    for e in range(len(means)):
        for p in range(len(shared)):
            mass = math.exp(np.float32(TEMPER * (least - joint[e, p])))
            weights[p] += mass
            belief[e] += mass
            total += mass
    for marginal in (weights, belief):
        for i in range(len(marginal)):
            marginal[i] /= total
    return weights, belief


@kernel
def _resampled(particles: Floats, weights: Floats, offset: float, shift: Floats) -> Floats:
    """Systematic resampling, and a shift of every particle."""
    drawn = np.empty(particles.shape)
    source, reached = 0, weights[0]
    for p in range(len(drawn)):
        while reached < (p + offset) / len(drawn) and source < len(drawn) - 1:
            source += 1
            reached += weights[source]
        for i in range(6):
            drawn[p, i] = particles[source, i] + shift[i]
    return drawn


@kernel
def _learn(recent: Floats, spreads: Floats, seen: Floats, rate: float) -> None:
    """Move `recent` toward what is seen at the found state, then over to the corrected one."""
    fitted = gains(seen, recent, spreads, ROUNDS)
    for n in range(len(recent)):
        found, corrected = seen[n, 0], seen[n, 1]
        if min(found, corrected) >= 0:
            kept = recent[n] / max(fitted[n // BLOCK_POINTS, 0], 0.1)
            recent[n] = max(corrected + (1 - rate) * (kept - found), 1.0)
