import itertools

import numpy as np

from fer_ros.people.attention import Attention

IDS = ["a", "b", "c"]
SEATS = np.array([[-0.6, 0.0, 1.5], [0.0, -0.1, 2.0], [0.6, 0.0, 1.5]])
TO_ROBOT = -SEATS


def watch(directions_of_a):
    attention = Attention()
    return [
        attention.update(frame / 30, IDS, SEATS, [direction, *TO_ROBOT[1:]])[0]
        for frame, direction in enumerate(directions_of_a)
    ]


def test_a_head_faces_a_person_the_robot_or_nobody():
    directions = [SEATS[2] - SEATS[0], TO_ROBOT[1], (0, 1, -0.2)]
    assert Attention().update(0, IDS, SEATS, directions) == ["c", "robot", ""]
    assert Attention().update(0, [], [], []) == []


def test_a_turn_is_followed_within_a_quarter_of_a_second():
    targets = watch([TO_ROBOT[0]] * 10 + [SEATS[1] - SEATS[0]] * 8)
    assert [target for target, _ in itertools.groupby(targets)] == ["robot", "b"]


def test_neither_a_glance_nor_jitter_between_two_people_changes_the_answer():
    assert set(watch([TO_ROBOT[0]] * 5 + [SEATS[1] - SEATS[0]] * 3 + [TO_ROBOT[0]] * 5)) == {
        "robot"
    }
    between = sum((seat - SEATS[0]) / np.linalg.norm(seat - SEATS[0]) for seat in SEATS[1:])
    assert len(set(watch(between + np.random.default_rng(0).normal(0, 0.05, (300, 3))))) == 1


def test_nobody_faces_a_person_who_has_left():
    attention, towards_c = Attention(), SEATS[2] - SEATS[0]
    assert attention.update(0, IDS, SEATS, [towards_c] * 3)[0] == "c"
    assert attention.update(0.03, IDS[:1], SEATS[:1], [towards_c]) == [""]
