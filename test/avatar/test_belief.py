"""Belief propagation against brute force."""

from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from fer_ros.avatar.belief import Energy, minimise

ENERGY = Energy(alpha=211, d=523, eta=17.0, t=4000)


def total(data, centres, flow):
    """The energy of the paper's equations 1 to 3."""
    i, j = flow - centres + len(data) // 2
    y, x = np.indices(i.shape)
    jumps = [np.minimum(ENERGY.alpha * abs(np.diff(flow, axis=a)), ENERGY.d).sum() for a in (1, 2)]
    return data[j, i, y, x].sum() + ENERGY.eta * abs(flow).sum() + sum(jumps)


def least(data, centres):
    choices = product(range(-1, 2), repeat=centres.size)
    return min(total(data, centres, centres + np.reshape(c, centres.shape)) for c in choices)


@settings(deadline=None, derandomize=True, max_examples=25)
@given(st.sampled_from([(1, 4), (4, 1), (1, 2)]), st.integers(0, 999))
def test_exact_on_a_chain(shape, seed):
    """A data term that is a sum over the two layers leaves two chains, with no loop."""
    random = np.random.default_rng(seed)
    data = random.integers(0, 999, (3, 1, *shape)) + random.integers(0, 999, (1, 3, *shape))
    centres = random.integers(-2, 3, (2, *shape)).astype(np.int16)
    flow = minimise(data.astype(np.int16), centres, ENERGY, 8)
    assert total(data, centres, flow) == least(data, centres)


@settings(deadline=None, derandomize=True, max_examples=25)
@given(st.integers(0, 999))
def test_exact_across_the_layers_of_one_node(seed):
    data = np.random.default_rng(seed).integers(0, 4000, (3, 3, 1, 1)).astype(np.int16)
    centres = np.int16([2, -3]).reshape(2, 1, 1)
    assert total(data, centres, minimise(data, centres, ENERGY, 2)) == least(data, centres)


def test_one_sure_node_fills_a_blank_grid_at_the_largest_weights():
    data = np.zeros((5, 5, 7, 9), np.int16)
    data[:, :, 3, 4] = 2500
    data[0, 3, 3, 4] = 0
    flow = minimise(data, np.zeros((2, 7, 9), np.int16), Energy(6000, 6000, 0.0, 2500), 40)
    assert (flow[0] == 1).all()
    assert (flow[1] == -2).all()
