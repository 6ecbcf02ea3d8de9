"""Cutting a stream of emotions into episodes."""

from hypothesis import given
from hypothesis import strategies as st

from fer_ros.expression.episodes import Episodes
from fer_ros.results import Emotion


def events_of(labels):
    episodes, events = Episodes(), []
    for tick, label in enumerate(labels):
        events += episodes.update(tick / 10, Emotion("face1", "", label, 0.9, {}, tick / 100))
    return events + episodes.end("lost")


def test_a_blip_starts_nothing_and_a_lapse_ends_nothing():
    labels = ["sad"] * 2 + ["happy"] * 10 + ["neutral"] * 2 + ["happy"] * 7 + ["unknown"] * 5
    start, end = events_of(labels)
    assert (start.expression, start.started, start.reason) == ("happy", True, "")
    assert (end.reason, round(end.duration, 3), end.intensity) == ("unknown", 1.8, 0.2)


@given(
    st.lists(st.tuples(st.sampled_from(["neutral", "happy", "sad", "unknown"]), st.integers(1, 9)))
)
def test_every_start_has_its_end(runs):
    events = events_of([label for label, length in runs for _ in range(length)])
    for start, end in zip(events[::2], events[1::2], strict=True):
        assert (start.started, end.started) == (True, False)
        assert start.expression == end.expression
        assert start.expression in ("happy", "sad")
        assert end.reason in ("changed", "unknown", "lost")
