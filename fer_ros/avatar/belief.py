"""Dual-layer loopy belief propagation on the SIFT-flow energy (Liu, Yuen and Torralba 2011).

Each node of a grid has one variable in the layer of horizontal displacements and one in the layer
of vertical ones. The data term joins the two; the smoothness term joins neighbours in a layer.
Costs are `int16` with the nodes along the last axis, so every inner loop is one long vector.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fer_ros.kernel import kernel

Costs = NDArray[np.int16]
Index = int | np.int64
_INFINITY = np.int16(2**15 - 1)


class Energy(NamedTuple):
    """The weights of the energy. Sums stay within `int16` while 2 t + 4 d is under 30,000."""

    alpha: int
    """Cost of each step by which neighbours' displacements differ."""
    d: int
    """Most that a discontinuity costs."""
    eta: float
    """Cost of each step of displacement."""
    t: int
    """Most that a mismatch of descriptors costs."""


def minimise(data: Costs, centres: NDArray[np.int16], energy: Energy, iterations: int) -> Costs:
    """Find displacements (2 x H x W) of low energy, each within a window around its centre.

    `data[j, i, y, x]` is the cost of the displacement `centres[:, y, x] + (i, j) - radius`.
    """
    size, _, height, width = data.shape
    steps = np.arange(size, dtype=np.int16) - np.int16(size // 2)
    candidates = centres.reshape(2, 1, -1) + steps[:, None]
    prior = np.minimum(np.abs(candidates) * np.float32(energy.eta), energy.t).astype(np.int16)
    smoothness = _smoothness(centres.reshape(2, -1), width, size, energy.alpha, energy.d)
    labels = _propagate(data.reshape(size * size, -1), prior, smoothness, width, iterations)
    return centres + labels.reshape(2, height, width) + steps[0]


@kernel
def _smoothness(centres: Costs, width: int, size: int, alpha: int, d: int) -> Costs:
    """Tabulate min(alpha |u(p) - u(q)|, d) by layer, axis, difference of labels and node p.

    The node q is right of p or below it. Where there is none the cost is 0, which says nothing.
    """
    nodes = centres.shape[1]
    table = np.zeros((2, 2, 2 * size - 1, nodes), np.int16)
    for layer in range(2):
        for axis in range(2):
            here, there = centres[layer], centres[layer, width if axis else 1 :]
            for k in range(2 * size - 1):
                row = table[layer, axis, k]
                for n in range(len(there)):
                    gap = np.int32(here[n] - there[n] + k - size + 1)
                    row[n] = min(np.int32(abs(gap) * alpha), np.int32(d))
                if axis == 0:
                    for n in range(width - 1, nodes, width):
                        row[n] = 0
    return table


@kernel
def _propagate(data: Costs, prior: Costs, smoothness: Costs, width: int, iterations: int) -> Costs:
    """Pass messages, and return each layer's best label at each node.

    A belief is a node's prior plus all it has received: `across` from the other layer, and `along`
    each axis of its own, forth and back.
    """
    _, size, nodes = prior.shape
    zero, one = np.int64(0), np.int64(1)  # Literals would compile `_send` once for each value.
    beliefs = prior.copy()
    across = np.zeros((2, size, nodes), np.int16)
    along = np.zeros((2, 2, 2, size, nodes), np.int16)
    scratch = np.empty((2, size + 1, nodes), np.int16)
    for _ in range(iterations):
        for layer in range(2):
            own, other = beliefs[layer], 1 - layer
            di, dj = (one, size) if layer else (size, one)
            _send(beliefs[other], across[other], zero, own, across[layer], zero,
                  data, zero, di, dj, scratch)  # fmt: skip
            for axis in range(2):
                table, step = smoothness[layer, axis], width if axis else one
                forth, back = along[layer, axis, 0], along[layer, axis, 1]
                _send(own, back, zero, own, forth, step, table, size - 1, one, -one, scratch)
                _send(own, forth, step, own, back, zero, table, size - 1, -one, one, scratch)
    labels = np.zeros((2, nodes), np.int16)
    for layer in range(2):
        best, label = beliefs[layer, 0], labels[layer]
        for i in range(1, size):
            belief = beliefs[layer, i]
            for n in range(nodes):
                label[n] = np.int16(i) if belief[n] < best[n] else label[n]
                best[n] = min(best[n], belief[n])
    return labels


@kernel
def _send(
    senders: Costs, replies: Costs, source: Index,
    receivers: Costs, messages: Costs, target: Index,
    table: Costs, first: Index, di: Index, dj: Index, scratch: Costs,
) -> None:  # fmt: skip
    """Renew the message from each node `source + n` to `target + n`, and the receiver's belief.

    m(j) = min over i of belief(i) - reply(i) + table[first + i di + j dj], less its own minimum.
    """
    size = len(senders)
    count = senders.shape[1] - source - target
    own, fresh, lowest = scratch[0], scratch[1], scratch[1, size]
    for i in range(size):
        belief, reply, h = senders[i, source:], replies[i, source:], own[i]
        for n in range(count):
            h[n] = belief[n] - reply[n]
    for n in range(count):
        lowest[n] = _INFINITY
    for j in range(size):
        m = fresh[j]
        for n in range(count):
            m[n] = _INFINITY
        for i in range(size):
            h, cost = own[i], table[first + i * di + j * dj]
            for n in range(count):
                m[n] = min(m[n], np.int16(h[n] + cost[n]))
        for n in range(count):
            lowest[n] = min(lowest[n], m[n])
    for j in range(size):
        belief, old, m = receivers[j, target:], messages[j, target:], fresh[j]
        for n in range(count):
            new = np.int16(m[n] - lowest[n])
            belief[n] += new - old[n]
            old[n] = new
