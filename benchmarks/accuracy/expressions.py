"""Expressions through `Pipeline`, with a model that has seen none of the people scored."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.accuracy.tracking import WAYS, held, stream
from benchmarks.timing import FPS, four_people, table
from fer_ros import Pipeline
from fer_ros.evaluation import metrics
from fer_ros.expression.classifier import Classifier
from fer_ros.people.enrolment import Studio
from fer_ros.recordings import open_recording
from fer_ros.recordings.dataset import Clip
from fer_ros.recordings.labels import read_labels
from fer_ros.recordings.pictures import read_picture
from fer_ros.results import EXPRESSIONS, NEUTRAL, UNKNOWN, Emotion, Face
from fer_ros.training.corpus import is_held_out

Results = Iterator[list[str]]
_RAVDESS_FPS, _RAVDESS_FACE = 3, 145


def run(data: Path, model: Path) -> None:
    """Print one table."""
    tests = (alone, spoilt, london, conversation, enrolled, latency, streams)
    print(table(["Test", "Result"], (row for test in tests for row in test(data, model))))


def strangers(data: Path, name: str) -> list[Clip]:
    """The held-out people's clips of a data set."""
    clips = read_labels(data / name, classes=EXPRESSIONS).clips
    return [clip for clip in clips if is_held_out(clip.person)]


def alone(data: Path, model: Path) -> Results:
    """Each RAVDESS clip from a fresh start."""
    clips = strangers(data, "ravdess")
    truth, people = np.array([(clip.expression, clip.person) for clip in clips]).T
    for detector in ("viola_jones", "yunet"):
        pipeline = Pipeline(model=model, detector=detector)
        results = [_play(pipeline, clip) for clip in clips]
        answers, confidences = zip(*map(_answer, results), strict=True)
        score = metrics.mean(right := truth == answers, people)
        interval = f"({score['low']:.0%} to {score['high']:.0%})"
        yield [f"RAVDESS, each clip alone, `{detector}`", f"{score['value']:.1%} {interval}"]
    yield ["Calibration error", f"{metrics.calibration(confidences, right)['error']:.3f}"]
    men = np.array([int(person[-2:]) % 2 == 1 for person in people])
    yield ["Men / women", f"{right[men].mean():.1%} / {right[~men].mean():.1%}"]
    recalls = (f"{name} {right[truth == name].mean():.0%}" for name in EXPRESSIONS)
    yield ["Recall", ", ".join(recalls)]
    strong = np.array([_attribute(clip, "intensity") == "strong" for clip in clips])
    intensity = np.array([np.mean([face.intensity for face in faces] or 0) for faces in results])
    area = roc_auc_score(strong[truth != NEUTRAL], intensity[truth != NEUTRAL])
    yield ["`intensity` of strong against normal acting, AUC", f"{area:.3f}"]


def spoilt(data: Path, model: Path) -> Results:
    """RAVDESS with small faces, and at 30% of the light with noise of 4 grey levels."""
    pipeline, rng, zoom = Pipeline(model=model), np.random.default_rng(0), 60 / _RAVDESS_FACE

    def small(image: np.ndarray) -> np.ndarray:
        return cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)

    def dim(image: np.ndarray) -> np.ndarray:
        return (0.3 * image + rng.normal(0, 4, image.shape)).clip(0, 255).astype(np.uint8)

    for name, spoil in (("faces 60 px wide", small), ("dim and noisy", dim)):
        clips = strangers(data, "ravdess")
        right = [_answer(_play(pipeline, clip, spoil))[0] == clip.expression for clip in clips]
        yield [f"RAVDESS, {name}", f"{np.mean(right):.1%}"]


def streams(data: Path, model: Path) -> Results:
    """One actor's clips in a row, with adapting on and off."""
    rng, clips = np.random.default_rng(0), strangers(data, "ravdess")
    mixed, quiet, lasting = [], [], []
    for person in sorted({clip.person for clip in clips}):
        own = np.array([clip for clip in clips if clip.person == person])
        labels = np.array([clip.expression for clip in own])
        odds = np.where(
            labels == NEUTRAL, 0.85 / sum(labels == NEUTRAL), 0.15 / sum(labels != NEUTRAL)
        )
        mixed += [*_in_a_row(model, rng.permutation(own), skip=60)]
        quiet += [*_in_a_row(model, rng.choice(own, 60, p=odds))]
        for name in EXPRESSIONS:
            lasting += [*_in_a_row(model, np.resize(rng.permutation(own[labels == name]), 16))]
    for name, right in (
        ("shuffled, after the first minute", mixed),
        ("85% neutral", quiet),
        ("a minute of one expression", lasting),
    ):
        on, off = np.mean(right, axis=0)
        yield [f"One actor, {name}: adapting on / off", f"{on:.1%} / {off:.1%}"]


def london(data: Path, model: Path) -> Results:
    """Neutral against smiling, the answer free among all classes."""
    pipeline = Pipeline(model=model)
    for view in ("front", "3quarter"):
        clips = [clip for clip in strangers(data, "london") if view in _attribute(clip, "view")]
        yield [f"London, {view}", f"{np.mean([_still_is_right(pipeline, c) for c in clips]):.1%}"]


def enrolled(data: Path, model: Path) -> Results:
    """Everyone is enrolled, and the pipeline must tell by itself who is who."""
    clips = strangers(data, "ravdess")
    given, shown = ([c for c in clips if _attribute(c, "repetition") == take] for take in "12")
    with tempfile.TemporaryDirectory() as folder:
        pipeline = _with_people(model, Path(folder), given)
        right = [_answer(_play(pipeline, clip))[0] == clip.expression for clip in shown]
    yield ["RAVDESS, enrolled on one take, tested on the other", f"{np.mean(right):.1%}"]
    clips = strangers(data, "london")
    given, shown = ([c for c in clips if v in _attribute(c, "view")] for v in ("front", "3quarter"))
    with tempfile.TemporaryDirectory() as folder:
        pipeline = _with_people(model, Path(folder), given)
        right = [_still_is_right(pipeline, clip) for clip in shown]
    yield ["London, enrolled from the front, tested at 3quarter", f"{np.mean(right):.1%}"]


def latency(data: Path, model: Path) -> Results:
    """A second of London's neutral picture, then the smile; where both are read rightly."""
    pipeline, delays, pictures = Pipeline(model=model), [], {}
    for clip in strangers(data, "london"):
        if _attribute(clip, "view") == "front":
            pictures.setdefault(clip.person, {})[clip.expression] = read_picture(clip.path)
    for own in pictures.values():
        results = stream(pipeline, [own[NEUTRAL]] * FPS + [own["happy"]] * (2 * FPS))
        labels = [faces[0].expression if faces else UNKNOWN for faces in results]
        if (labels[FPS - 1], labels[-1]) == (NEUTRAL, "happy"):
            delays.append(labels.index("happy") / FPS - 1)
    yield [
        "Neutral to a smile: median and longest delay",
        f"{np.median(delays):.2f} s, {max(delays):.2f} s",
    ]


def conversation(data: Path, _: Path) -> Results:
    """The four-person clip, in which nobody shows more than a smile."""
    images, pipeline = list(four_people(data)), Pipeline()  # No model has seen these people.
    for name, across, forward in WAYS:
        results = stream(pipeline, (image[:, ::across].copy() for image in images[::forward]))
        counts = Counter(face.expression for faces in results for face in faces)
        shares = [counts[label] / counts.total() for label in (NEUTRAL, "happy", UNKNOWN)]
        said = " / ".join(f"{share:.1%}" for share in (*shares, abs(1 - sum(shares))))
        yield [f"Four people{name}: neutral / happy / unknown / the other five", said]


def _attribute(clip: Clip, name: str) -> str:
    return clip.labels[0].attributes[name]


@cache
def _images(path: Path) -> list[np.ndarray]:
    return [frame.image for frame in open_recording(path)]


def _play(pipeline: Pipeline, clip: Clip, spoil: Callable = np.asarray) -> list[Face]:
    pipeline.reset()
    images = enumerate(_images(clip.path))
    return [face for n, x in images for face in pipeline.process(spoil(x), n / _RAVDESS_FPS)]


def _answer(faces: Sequence[Face | Emotion]) -> tuple[str, float]:
    known = [list(face.probabilities.values()) for face in faces if face.probabilities]
    mean = np.mean(known, axis=0) if known else np.zeros(1)
    return EXPRESSIONS[mean.argmax()] if known else UNKNOWN, mean.max()


def _still_is_right(pipeline: Pipeline, clip: Clip) -> bool:
    face = held(pipeline, read_picture(clip.path))
    return face is not None and face.expression == clip.expression


def _in_a_row(model: Path, clips: Sequence[Clip], skip: float = 0) -> Iterator[list[bool]]:
    """Whether each clip is right as the pipeline adapts, and for a classifier that does not."""
    pipeline, time = Pipeline(model=model), 0.0
    plain = Classifier(pipeline.parameters.model_copy(update={"adapt": False}))
    for clip in clips:
        on, off, counts = [], [], time >= skip
        for image in _images(clip.path):
            on += pipeline.process(image, time)
            off += plain.process(time, pipeline.avatars.values())[0]
            time += 1 / _RAVDESS_FPS
        if counts:
            yield [_answer(faces)[0] == clip.expression for faces in (on, off)]


def _with_people(model: Path, folder: Path, clips: Sequence[Clip]) -> Pipeline:
    for clip in clips:
        link = folder / clip.person / clip.expression / clip.path.name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(clip.path.resolve())
    pipeline = Pipeline(model=model, people=folder / "people")
    studio = Studio(pipeline.parameters)
    for person in {clip.person for clip in clips}:
        studio.people.save(person, studio.read_folder(folder / person))
    return pipeline
