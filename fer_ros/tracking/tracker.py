"""The tracking stage: from images and detections to named heads and frontal crops."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from fer_ros.camera import Camera
from fer_ros.clock import Cadence, Clock
from fer_ros.models.model import load_model
from fer_ros.parameters import TrackerParameters
from fer_ros.people.attention import Attention
from fer_ros.people.identities import Identities
from fer_ros.people.sighting import Identity, Sighting
from fer_ros.people.store import Person
from fer_ros.picture import checked
from fer_ros.results import Detection, FaceCrop, Floats, Head, Image
from fer_ros.tracking.heads import Placement
from fer_ros.tracking.lens import Lens
from fer_ros.tracking.look import Frame
from fer_ros.tracking.template import Template
from fer_ros.tracking.track import Track
from fer_ros.tracking.tracks import Tracks
from fer_ros.tracking.view import cut, frontal, window


class Tracked(NamedTuple):
    """The heads at an image time, and their crops if it is time for emotions."""

    time: float
    heads: tuple[Head, ...]
    crops: tuple[FaceCrop, ...] | None


class _Followed(NamedTuple):
    who: Identity
    track: Track
    place: Placement
    frontal: Image | None

    def head(self, target: str) -> Head:
        place, (x, y, z) = self.place, self.place.position.tolist()
        pose = (*place.angles, (x, y, z), place.quaternion())
        return Head(self.who.face_id, self.who.name, place.box, *pose, self.track.presence, target)

    def crop(self, image: Image) -> FaceCrop:
        face = _frontal(image, self.track) if self.frontal is None else self.frontal
        belief = self.track.filter.belief.astype(np.float32)
        return FaceCrop(*self.who, face, self.place.weight, belief)


class HeadTracker:
    """Follows every head, and says who it is and whom it faces. Ids start with `id_prefix`."""

    def __init__(self, parameters: TrackerParameters, id_prefix: str = "face") -> None:
        self.parameters = parameters
        self.identities = Identities(parameters, id_prefix)
        self._model = load_model(parameters.model)
        self._stranger = Template.of(self._model.looks, parameters.interest_points)
        self._templates: WeakKeyDictionary[Person, Template] = WeakKeyDictionary()
        self._tracks = Tracks(self._stranger)
        self._attention = Attention()
        self._size = (1, 1)
        self._present: set[Identity] = set()
        self.reset()

    def process(
        self,
        image: Image,
        stamp: float,
        detections: Sequence[Detection] = (),
        camera: Camera | None = None,
        orientation: Floats | None = None,
    ) -> Tracked:
        """Take the next image, with any detections that have arrived since the last."""
        frame = self._frame(checked(image), stamp, camera)
        self._tracks.update(frame, detections, self.parameters)
        due = self._cadence.due(frame.time, self.parameters.emotion_rate)
        followed = self._identified(frame, due, orientation)
        targets = self._attention.update(
            frame.time,
            [face.who.face_id for face in followed],
            [frame.lens.upright @ face.place.position for face in followed],
            [frame.lens.upright @ face.place.axes[:, 0] for face in followed],
        )
        heads = tuple(map(_Followed.head, followed, targets))
        last, self._present = self._present, {face.who for face in followed}
        if not due and last == self._present:
            return Tracked(frame.time, heads, None)
        return Tracked(frame.time, heads, tuple(face.crop(frame.image) for face in followed))

    def reset(self) -> None:
        """Drop tracks and strangers."""
        self._clock, self._cadence = Clock(), Cadence()
        self._present = set()
        self._tracks.reset(self.parameters.seed)
        self.identities.reset()
        self._attention.reset()

    def warm_up(self) -> None:
        """Compile the kernels, or load them from the cache."""
        image, lens = np.zeros((64, 64, 3), np.uint8), _lens(None, 64, 64, 60.0, 0)
        track = self._tracks.rehearse(Frame(image, 0.0, 0.03, lens))
        Placement.of(track, 64, 64)
        _frontal(image, track)
        self.identities.warm_up()
        self._attention.warm_up()

    def _frame(self, image: Image, stamp: float, camera: Camera | None) -> Frame:
        size = (image.shape[1], image.shape[0])
        if size != self._size:
            self._tracks.rescale(self._size, size, self._clock.time)
            self._size = size
        seconds = self._clock.advance(stamp)
        lens = _lens(camera, *size, self.parameters.field_of_view, self.parameters.rotation)
        return Frame(image, self._clock.time, seconds, lens)

    def _identified(self, frame: Frame, due: bool, orientation: Floats | None) -> list[_Followed]:
        """The live tracks whose identity is not in doubt, each now on its person's template."""
        tracks = self._tracks.live
        places = [Placement.of(track, *self._size) for track in tracks]
        sightings = [
            _sighting(frame.image, track, place, due or track.calm_since == frame.time, orientation)
            for track, place in zip(tracks, places, strict=True)
        ]
        identities, followed = self.identities.update(frame.time, sightings), []
        for who, track, place, seen in zip(identities, tracks, places, sightings, strict=True):
            if who:
                track.use(self._template(who))
                followed.append(_Followed(who, track, place, seen.crop))
        return followed

    def _template(self, who: Identity) -> Template:
        person = self.identities.people.get(who.name) if who.name else None
        if person is None:
            return self._stranger
        if person not in self._templates:
            looks = self._model.looks.personal(self._model.by_class(person.crops))
            self._templates[person] = Template.of(looks, self.parameters.interest_points)
        return self._templates[person]


@lru_cache(maxsize=8)
def _lens(camera: Camera | None, width: int, height: int, field: float, rotation: int) -> Lens:
    if camera is None:
        return Lens(Camera.from_field_of_view(width, height, field), rotation)
    return Lens(camera.resized(width, height), rotation)


def _frontal(image: Image, track: Track) -> Image:
    return frontal(image, track.state, track.look.sight.warp, track.aspect)


def _picture(image: Image, track: Track, size: int, span: float) -> Image:
    return cut(image, window(track.state, track.look.sight.warp, size, span), size, colour=True)


def _sighting(
    image: Image, track: Track, place: Placement, with_crop: bool, orientation: Floats | None
) -> Sighting:
    return Sighting(
        track.number,
        *place.angles[:2],
        place.position if orientation is None else orientation @ place.position,
        place.weight,
        _frontal(image, track) if with_crop else None,
        track.sudden,
        partial(_picture, image, track),
    )
