"""Figures of each person over time."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from fer_ros.evaluation.figures import COLOURS, PAGE
from fer_ros.evaluation.metrics import MISSED
from fer_ros.evaluation.scoring import Scored, Sightings
from fer_ros.recordings.pictures import HOLD
from fer_ros.results import EXPRESSIONS, UNKNOWN

MOST_PEOPLE = 100
_MOST_POSES = 12
_COLUMNS = 1200
_OWN = ("#b8c4ce", "#f0b400", "#0072b2", "#d1352b", "#8e5bb5", "#009e73", "#56c4f0")


def lay_out(results: Sequence[Scored]) -> dict[str, Sightings]:
    """Each person's sightings on one clock, with their recordings end to end."""
    pieces: dict[str, list[Sightings]] = {}
    for result in results:
        names, person = np.unique(result.people, return_inverse=True)
        owners = person[result.sightings["subject"]]
        for name in dict.fromkeys(result.people):
            if name not in pieces and len(pieces) == MOST_PEOPLE:
                continue
            own = pieces.setdefault(name, [])
            piece = result.sightings[owners == names.searchsorted(name)]
            if len(results) > 1:
                start = own[-1]["time"][-1] + _spacing(own[-1]) if own else 0.0
                piece["time"] += start - piece["time"][0]
            own.append(piece)
    return {name: np.concatenate(own) for name, own in pieces.items()}


def expressions(people: dict[str, Sightings], classes: Sequence[str]) -> Figure:
    """A strip of answers for each person, under a thin strip of their labels."""
    end = max(own["time"][-1] + _spacing(own) for own in people.values())
    clock = (np.arange(_COLUMNS) + 0.5) * end / _COLUMNS
    strips = np.full((len(people), 10, _COLUMNS), -1)
    for strip, own in zip(strips, people.values(), strict=True):
        latest = own[np.maximum(own["time"].searchsorted(clock, "right") - 1, 0)]
        fresh = (latest["time"] <= clock) & (clock <= latest["time"] + 1.5 * _spacing(own))
        strip[1:3, fresh], strip[4:9, fresh] = latest["truth"][fresh], latest["answer"][fresh]
    names, colours = [*classes, UNKNOWN, MISSED], _palette(classes)
    figure = Figure((PAGE, 0.9 + (0.32 if len(people) < 20 else 0.16) * len(people)))
    axes = figure.add_subplot(xlabel="Time (s)")
    extent = (0, end, len(people) - 0.5, -0.5)
    axes.imshow(
        colours[strips.reshape(-1, _COLUMNS)], extent=extent, aspect="auto", interpolation="none"
    )
    axes.set_yticks(range(len(people)), [name[-24:] for name in people])
    axes.tick_params("y", length=0)
    axes.spines["left"].set_visible(False)
    keys = [Patch(color=colours[k], label=names[k]) for k in np.unique(strips) if k >= 0]
    figure.legend(
        handles=keys, loc="outside upper center", ncols=9, handlelength=1, columnspacing=1
    )
    return figure


def yaw(people: dict[str, Sightings]) -> Figure:
    """Estimated and labelled yaw, for the first few people."""
    shown = dict(list(people.items())[:_MOST_POSES])
    figure = Figure((PAGE, 0.6 + 0.8 * len(shown)))
    rows = figure.subplots(len(shown), sharex=True, sharey=True, squeeze=False)[:, 0]
    for axes, (name, own) in zip(rows, shown.items(), strict=True):
        own = own[:: 1 + len(own) // _COLUMNS].copy()
        own["angles"][1:][np.diff(own["time"]) > 5 * _spacing(own)] = (
            np.nan
        )  # Back from an absence.
        if np.isfinite(own["true_angles"][:, 0]).any():
            axes.plot(own["time"], own["true_angles"][:, 0], color="0.55", lw=1.6, label="label")
        axes.plot(own["time"], own["angles"][:, 0], color=COLOURS[0], lw=0.9, label="estimate")
        axes.set_ylabel(f"{name[-16:]}\nyaw (°)")
        axes.margins(x=0)
    rows[-1].set_xlabel("Time (s)")
    figure.legend(*rows[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def _spacing(own: Sightings) -> float:
    """The usual time between two sightings; a single picture's is the time that it was held."""
    steps = np.diff(own["time"])
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else HOLD


def _palette(classes: Sequence[str]) -> np.ndarray:
    """RGBA for each class, then `unknown`, `missed`, and last of all the blank."""
    ours = set(classes) <= set(EXPRESSIONS)
    colours = [
        _OWN[EXPRESSIONS.index(name)] if ours else colormaps["tab20"](k % 20)
        for k, name in enumerate(classes)
    ]
    return np.asarray(to_rgba_array([*colours, "#f3e3d3", "#222222", "white"]))
