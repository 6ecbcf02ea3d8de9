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
        image = checked(image)
        height, width = image.shape[:2]
        seconds = self._clock.advance(stamp)
        time, tracks, parameters = self._clock.time, self._tracks, self.parameters
        lens = _lens(camera, width, height, parameters.field_of_view, parameters.rotation)
        if self._size != (width, height):
            tracks.rescale(self._size, (width, height), time - seconds)
            self._size = (width, height)
        tracks.update(Frame(image, time, seconds, lens), detections, parameters)

        due = self._cadence.due(time, parameters.emotion_rate)
        places = [Placement.of(track, width, height) for track in tracks.live]
        sightings = [
            _sighting(image, track, place, due or track.calm_since == time, orientation)
            for track, place in zip(tracks.live, places, strict=True)
        ]
        identities = self.identities.update(time, sightings)
        known = [
            row for row in zip(identities, tracks.live, places, sightings, strict=True) if row[0]
        ]
        for who, track, _, _ in known:
            track.use(self._template(who))
        targets = self._attention.update(
            time,
            [who.face_id for who, *_ in known],
            [lens.upright @ place.position for _, _, place, _ in known],
            [lens.upright @ place.axes[:, 0] for _, _, place, _ in known],
        )
        heads = tuple(
            _head(who, track, place, target)
            for (who, track, place, _), target in zip(known, targets, strict=True)
        )
        last, self._present = self._present, {who for who, *_ in known}
        if not due and last == self._present:
            return Tracked(time, heads, None)
        return Tracked(time, heads, tuple(_crop(image, who, t, seen) for who, t, _, seen in known))

    def reset(self) -> None:
        """Drop tracks and strangers."""
        self._clock, self._cadence = Clock(), Cadence()
        self._size = (1, 1)
        self._present: set[Identity] = set()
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


def _head(who: Identity, track: Track, place: Placement, target: str) -> Head:
    position = tuple(place.position.tolist())
    return Head(
        *who, place.box, *place.angles, position, place.quaternion(), track.presence, target
    )


def _crop(image: Image, who: Identity, track: Track, seen: Sighting) -> FaceCrop:
    crop = _frontal(image, track) if seen.crop is None else seen.crop
    return FaceCrop(*who, crop, seen.weight, track.filter.belief.astype(np.float32))
