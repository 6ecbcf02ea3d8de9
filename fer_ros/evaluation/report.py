"""The saved report: JSON, one self-contained HTML page, and its figures as PDF."""

import base64
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import cv2
import jinja2
import matplotlib
import numpy as np
from matplotlib.figure import Figure

from fer_ros.evaluation import figures, timelines
from fer_ros.evaluation.album import worst
from fer_ros.evaluation.metrics import RESAMPLES
from fer_ros.evaluation.scoring import Scored
from fer_ros.evaluation.summary import pool
from fer_ros.evaluation.tables import tables


def write_report(folder: Path, summary: Mapping[str, Any], results: Sequence[Scored]) -> Path:
    """Write `report.json`, `report.html` and `figures/*.pdf`, and return the page's path."""
    (folder / "figures").mkdir(parents=True, exist_ok=True)
    (folder / "report.json").write_text(json.dumps(summary, indent=2, allow_nan=False) + "\n")
    pictures = {}
    with matplotlib.rc_context(figures.STYLE):
        for name, figure in _figures(summary, results).items():
            figure.savefig(folder / "figures" / f"{name}.pdf", metadata={"CreationDate": None})
            figure.set_layout_engine("none")  # It is laid out now.
            figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
            pictures[name] = {
                "uri": _uri("svg+xml", svg.getvalue()),
                "inches": figure.get_figwidth(),
            }
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("report.html").render(
        summary,
        tables=tables(summary),
        figures=pictures,
        mistakes=_mistakes(results),
        resamples=RESAMPLES,
        most_people=timelines.MOST_PEOPLE,
    )
    (path := folder / "report.html").write_text(page, encoding="utf-8", errors="replace")
    return path


def _figures(summary: Mapping[str, Any], results: Sequence[Scored]) -> dict[str, Figure]:
    made, sightings = {}, pool(results)[2]
    if part := summary["expression"]:
        made["confusion"] = figures.confusion(part["confusion"])
        if part["by_yaw"]:
            made["accuracy_by_yaw"] = figures.accuracy_by_yaw(part["by_yaw"])
        if part["calibration"]["bins"]:
            made["calibration"] = figures.calibration(part["calibration"])
    if np.isfinite(sightings["angles"] - sightings["true_angles"]).any():
        made["pose"] = figures.pose_scatter(sightings)
        if any(summary["pose"]["by_yaw"].values()):
            made["pose_by_yaw"] = figures.pose_by_yaw(summary["pose"]["by_yaw"])
    if people := timelines.lay_out(results):
        made["timeline"] = timelines.expressions(people, summary["classes"])
        moving = any(len(result.sightings) > len(result.people) for result in results)
        if moving and (summary["pose"] or len(results) == 1):
            made["yaw_timeline"] = timelines.yaw(people)
    return made


def _mistakes(results: Sequence[Scored]) -> list[dict[str, Any]]:
    answers = [answer for result in results for answer in result.answers]
    avatars = [result.avatars.get(k) for result in results for k in range(len(result.answers))]
    return [
        {
            "answer": answers[place],
            "avatar": avatar is not None and _uri("png", cv2.imencode(".png", avatar)[1].tobytes()),
        }
        for place in worst(answers)
        for avatar in [avatars[place]]
    ]


def _uri(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
