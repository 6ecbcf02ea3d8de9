import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from fer_ros.nodes.extras.orientation import RotationTree


def about_z(degrees):
    return Rotation.from_euler("z", degrees, degrees=True)


@given(st.integers(0, 10_000))
def test_rotations_chain_through_a_common_root(seed):
    base, eye, shelf = Rotation.random(3, seed)
    tree = RotationTree()
    for child, parent, turn in (
        ("base", "map", base),
        ("eye", "base", eye),
        ("shelf", "map", shelf),
    ):
        tree.add(child, parent, 0.0, tuple(turn.as_quat()))
    assert np.allclose(tree.between("eye", "shelf", 9.0), (shelf.inv() * base * eye).as_matrix())


def test_a_turn_is_interpolated_and_held_at_its_ends():
    tree = RotationTree()
    tree.add("eye", "odom", 10.0, tuple(about_z(0).as_quat()))
    tree.add("eye", "odom", 10.1, tuple(-about_z(6).as_quat()))
    for time, degrees in ((9.0, 0), (10.05, 3), (11.0, 6), (0.0, 6)):
        assert np.allclose(tree.between("eye", "odom", time), about_z(degrees).as_matrix())


def test_a_looping_bag_starts_the_history_anew():
    tree = RotationTree()
    for time, degrees in ((10.0, 0), (20.0, 90), (10.0, 30)):
        tree.add("eye", "odom", time, tuple(about_z(degrees).as_quat()))
    assert np.allclose(tree.between("eye", "odom", 15.0), about_z(30).as_matrix())


def test_bad_transforms_connect_nothing():
    tree = RotationTree()
    tree.add("eye", "odom", 1.0, (0.0, 0.0, 0.0, 0.0))
    tree.add("eye", "odom", 1.0, (float("nan"), 0.0, 0.0, 1.0))
    tree.add("a", "b", 1.0, (0.0, 0.0, 0.0, 1.0))
    tree.add("b", "a", 1.0, (0.0, 0.0, 0.0, 1.0))
    assert tree.between("eye", "odom", 1.0) is None
    assert tree.between("a", "odom", 1.0) is None
