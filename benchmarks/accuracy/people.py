"""Ids, names and attention through `Pipeline`, on people that no model has trained on."""

import csv
import itertools
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy.tracking import DETECTORS, held, paired, stream
from benchmarks.timing import FPS, four_people, table
from fer_ros import Pipeline
from fer_ros.parameters import Parameters
from fer_ros.people.enrolment import Studio
from fer_ros.recordings import open_recording
from fer_ros.recordings.pictures import read_picture
from fer_ros.results import Face
from fer_ros.simulation import Act, Conversation
from fer_ros.training.corpus import is_held_out

Row = dict[str, str]
Results = Iterator[tuple[str, str]]


def run(data: Path) -> None:
    """Print one table, with a column for each detector."""
    tests = (panning, covered, comings_and_goings, cuts, pointing, london, ravdess, attention)
    rows = (
        [results[0][0], *(result for _, result in results)]
        for test in tests
        for results in zip(*(test(detector, data) for detector in DETECTORS), strict=True)
    )
    print(table(["Test", "YuNet", "Viola–Jones"], rows))


def panning(detector: str, data: Path) -> Results:
    """The four-person clip through a 30° lens that sweeps ±25° at 60°/s, exposed for 1/100 s."""
    focal, size, reference = 1108.0, (600, 450), _reference(data)
    whole = np.array([[focal, 0, 640], [0, focal, 360], [0, 0, 1]])
    lens = np.array([[focal, 0, 300], [0, focal, 260], [0, 0, 1]])
    pipeline, tally = Pipeline(detector=detector, field_of_view=30), _Tally()
    for index, image in enumerate(four_people(data)):
        angle = np.radians(abs(60 * index / FPS % 100 - 50) - 25)
        view = lens @ cv2.Rodrigues(np.array([0, angle, 0]))[0] @ np.linalg.inv(whole)
        seen = cv2.blur(cv2.warpPerspective(image, view, size), (round(focal * np.pi / 300), 1))
        faces, boxes = pipeline.process(seen, index / FPS), {}
        for person, (x, y, width, height) in reference.get(index, {}).items():
            low, high = cv2.perspectiveTransform(
                np.array([[[x, y], [x + width, y + height]]]), view
            )[0]
            if low[0] > 0 and high[0] < size[0]:
                boxes[person] = (*low, *(high - low))
        tally.add(boxes, faces)
    yield "Four people, panning: covered, ids, shared ids", str(tally)


def covered(detector: str, data: Path) -> Results:
    """The four-person clip, while a card hides a part or all of each face for half the time."""
    pipeline, reference = Pipeline(detector=detector), _reference(data)
    parts = ((0, 0.6, 1, 1.1), (-0.2, 0, 0.45, 1), (-0.3, -0.3, 1.3, 1.3), (0.6, 0.2, 1.2, 1))
    tally, boxes = _Tally(), {}
    for index, image in enumerate(four_people(data)):
        boxes, image = reference.get(index, boxes), image.copy()
        turn, since = divmod(index, 2 * FPS)
        for seat, (x, y, width, height) in enumerate(boxes.values() if since >= FPS else ()):
            corners = np.reshape(parts[(seat + turn) % 4], (2, 2)) * (width, height) + (x, y)
            cv2.rectangle(image, *corners.astype(int).tolist(), (90, 130, 170), cv2.FILLED)
        tally.add(boxes, pipeline.process(image, index / FPS))
    yield "Four people behind cards: covered, ids, shared ids", str(tally)


def comings_and_goings(detector: str, _: Path) -> Results:
    """A simulated talk of five, who leave in turn for half the time and swap seats meanwhile."""
    seats = [truth.position for truth in Conversation(5).frame(0)[2]]

    def script(number: int, time: float, act: Act) -> Act | None:
        visit, since = divmod(time, 12)
        sway = np.subtract(act.position, seats[number])
        seat = tuple(seats[(number + 2 * int(visit)) % 5] + sway)
        return act._replace(position=seat) if number + 0.5 < since < number + 6.5 else None

    talk = Conversation(5, duration=120, size=(960, 540), fps=10, seed=21, script=script)
    pipeline, tally = Pipeline(detector=detector), _Tally()
    for image, stamp, truths in talk:
        tally.add({t.face_id: t.box for t in truths}, pipeline.process(image, stamp, talk.camera))
    yield "Five simulated people, ten visits each: covered, ids, shared ids", str(tally)


def cuts(detector: str, data: Path) -> Results:
    """Cuts from one person to the next in the same place, in three rounds without a reset."""
    pipeline = Pipeline(detector=detector)
    views = ("neutral_front", "smiling_front", "neutral_left_3quarter")
    london = [(r["person"], _frames(r)) for v in views for r in _london(data) if v in r["file"]]
    actors = [(r["person"], _frames(r)) for r in _mixed(_actors(data))[:90]]
    for name, shots, step in (("17 London people", london, 1 / FPS), ("6 actors", actors, 1 / 3)):
        pipeline.reset()
        tally, time = _Tally(), 0.0
        for person, images in shots:
            for image in images:
                faces = pipeline.process(image, time := time + step)
            tally.add({person: faces[0].box if faces else (0, 0, 1, 1)}, faces)
        yield f"Cuts among {name}, {len(shots)} shots: covered, ids, shared ids", str(tally)


def pointing(detector: str, data: Path) -> Results:
    """Enrolled from series 1 within ±30°; shown from series 2 within ±45° and ±30°."""
    rows = [row for row in _rows(data / "pointing04/labels.csv") if is_held_out(row["person"])]
    people, frames = sorted({row["person"] for row in rows}), itertools.count()

    def within(series: str, yaw: int, pitch: int) -> list[Row]:
        near = (r for r in rows if abs(int(r["yaw"])) <= yaw and abs(int(r["pitch"])) <= pitch)
        return [row for row in near if row["series"] == series]

    def running(pipeline: Pipeline, row: Row) -> str:
        results = [pipeline.process(image, next(frames) / FPS) for image in _frames(row)]
        return "".join(face.name for face in results[-1])

    for title, widest, name in (
        ("two of three enrolled in turn", 30, _held_name),
        ("shuffled, with no reset", 30, running),
        ("enrolled from one front picture", 0, _held_name),
    ):
        tally: Counter = Counter()
        for stranger in people:
            given = [row for row in within("1", widest, widest) if row["person"] != stranger]
            tally += _naming(detector, given, _mixed(within("2", 45, 30)), name)
        yield f"Pointing'04, {title}: {_NAMING}", _shares(tally)


def london(detector: str, data: Path) -> Results:
    """Enrolled from the two front pictures; shown at three-quarter view."""
    rows = _london(data)
    people, tally = sorted({row["person"] for row in rows}), Counter()
    for enrolled in (people[::2], people[1::2]):
        given = [row for row in rows if row["view"] == "front" and row["person"] in enrolled]
        tally += _naming(detector, given, [r for r in rows if "quarter" in r["view"]], _held_name)
    yield "London, each half enrolled in turn: " + _NAMING, _shares(tally)


def ravdess(detector: str, data: Path) -> Results:
    """Enrolled from one take of a line; named by the second frame of the other take."""
    rows = [r for r in _actors(data) if r["sentence"] == "1" and r["intensity"] == "normal"]
    people, tally = sorted({row["person"] for row in rows}), Counter()

    def name(pipeline: Pipeline, row: Row) -> str:
        return "".join(face.name for face in stream(pipeline, list(_frames(row))[:2])[-1])

    for enrolled in (people[:3], people[3:]):
        given = [row for row in rows if row["repetition"] == "1" and row["person"] in enrolled]
        tally += _naming(detector, given, [row for row in rows if row["repetition"] == "2"], name)
    yield "RAVDESS, each half enrolled in turn: " + _NAMING, _shares(tally)


def attention(detector: str, _: Path) -> Results:
    """Simulated groups of four. A face that is missed counts as wrong."""
    pipeline, right, count = Pipeline(detector=detector), 0, 0
    for seed in (21, 22, 23):
        talk = Conversation(duration=20, size=(960, 540), seed=seed)
        pipeline.reset()
        for image, stamp, truths in talk:
            found = paired([t.box for t in truths], pipeline.process(image, stamp, talk.camera))
            ids = {face.face_id: truths[place].face_id for place, face in found.items()}
            for place, face in found.items():
                right += ids.get(face.looking_at, face.looking_at) == truths[place].looking_at
            count += len(truths)
    yield "Simulated groups of four: `looking_at` right", f"{right / count:.1%}"


class _Tally:
    """Which ids were given to which people."""

    def __init__(self) -> None:
        self.pairs: Counter[tuple[str, str]] = Counter()
        self.count = 0

    def add(self, boxes: Mapping[str, Sequence[float]], faces: Sequence[Face]) -> None:
        found = paired(list(boxes.values()), faces)
        self.pairs.update((list(boxes)[place], face.face_id) for place, face in found.items())
        self.count += len(boxes)

    def __str__(self) -> str:
        owners = Counter(face_id for _, face_id in self.pairs)
        shared = sum(count > 1 for count in owners.values())
        return f"{self.pairs.total() / self.count:.1%}, {len(owners)}, {shared}"


_NAMING = "named rightly, named wrongly, strangers named"


def _naming(detector: str, given: list[Row], shown: list[Row], name: Callable) -> Counter:
    """Enrol the people of `given` through a folder each, and count the answers to `shown`."""
    enrolled = {row["person"] for row in given}
    with tempfile.TemporaryDirectory() as scratch:
        for row in given:
            folder = Path(scratch, row["person"], row.get("expression", "neutral"))
            folder.mkdir(parents=True, exist_ok=True)
            (folder / row["file"].replace("/", "-")).symlink_to(row["path"])
        studio = Studio(Parameters(detector=detector, people=scratch))
        for person in sorted(enrolled):
            studio.people.save(person, studio.read_folder(Path(scratch, person)))
        pipeline = Pipeline(detector=detector, people=scratch)
        answers = [(row["person"], name(pipeline, row)) for row in shown]
    return Counter(
        (person in enrolled, "right" if answer == person else "wrong" if answer else "none")
        for person, answer in answers
    )


def _shares(tally: Counter) -> str:
    known, strangers = (sum(n for (k, _), n in tally.items() if k == kind) for kind in (1, 0))
    right, wrong = tally[True, "right"], tally[True, "wrong"]
    return f"{right / known:.1%} of {known}, {wrong}, {tally[False, 'wrong']} of {strangers}"


def _held_name(pipeline: Pipeline, row: Row) -> str:
    face = held(pipeline, read_picture(Path(row["path"])))
    return face.name if face else ""


def _rows(labels: Path) -> list[Row]:
    with labels.open() as file:
        rows = list(csv.DictReader(file))
    return [row | {"path": str(labels.resolve().parent / row.get("file", ""))} for row in rows]


def _reference(data: Path) -> dict[int, dict[str, list[float]]]:
    """The model-labelled box of each person of the four-person clip, by frame at 30 fps."""
    frames: dict[int, dict[str, list[float]]] = {}
    for row in _rows(data / "video/FourPeople_reference.csv"):
        box = [float(row[key]) for key in ("x", "y", "width", "height")]
        frames.setdefault(int(row["frame"]) // 2, {})[row["person"]] = box
    return frames


def _london(data: Path) -> list[Row]:
    return [row for row in _rows(data / "london/labels.csv") if is_held_out(row["person"])]


def _actors(data: Path) -> list[Row]:
    rows = _rows(data / "ravdess/labels.csv")
    return [row for row in rows if is_held_out(row["person"]) and row["expression"] != "calm"]


def _mixed(rows: list[Row]) -> list[Row]:
    return [rows[i] for i in np.random.default_rng(0).permutation(len(rows))]


def _frames(row: Row) -> Iterable[np.ndarray]:
    yield from (frame.image for frame in open_recording(row["path"]))
