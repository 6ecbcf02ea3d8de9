"""One image topic of a bag, with its calibration."""

from collections.abc import Iterator

from fer_ros.errors import InputError
from fer_ros.recordings.bag import Bag
from fer_ros.recordings.images import decode_image, is_depth
from fer_ros.recordings.messages import (
    CAMERA_INFO,
    COMPRESSED_IMAGE,
    IMAGE,
    decode_camera,
    info_topic,
    seconds,
)
from fer_ros.recordings.recording import Frame, Recording


class BagImages(Recording):
    """The frames of `topic`, or of the bag's only colour or grey topic.

    An image whose header has no stamp takes the time at which it was recorded.
    """

    def __init__(self, bag: Bag, topic: str | None = None) -> None:
        self.bag, self.name = bag, str(bag.path)
        self.topic = _choose(bag, topic)
        self.count = bag.topics[self.topic].count
        if self.count > 1 and bag.duration > 1e-3:
            self.rate = (self.count - 1) / bag.duration

    def _read(self) -> Iterator[Frame | InputError]:
        bag, index, camera = self.bag, 0, None
        topics = [self.topic]
        if (info := info_topic(self.topic)) in bag.topics and bag.topics[info].type == CAMERA_INFO:
            topics.append(info)
            first = bag.first(info)  # It may have been recorded after the first image.
            camera = first and decode_camera(first, self.topic)
        for record in bag.records(topics):
            try:
                message = bag.decode(record)
                if record.topic == info:
                    camera = decode_camera(message, self.topic)
                    continue
                header, recorded_at = message.header, record.time / 10**9
                stamp = seconds(header.stamp) or recorded_at
                yield Frame(
                    decode_image(message), stamp, index, recorded_at, camera, header.frame_id
                )
            except InputError as error:
                yield error
            index += record.topic == self.topic


def _choose(bag: Bag, wanted: str | None) -> str:
    images = [name for name, t in bag.topics.items() if t.type in (IMAGE, COMPRESSED_IMAGE)]
    if wanted:
        spellings = (wanted.strip("/"), f"{wanted.strip('/')}/compressed")
        named = [name for s in spellings for name in images if name.strip("/") == s]
        if not named:
            raise InputError(
                f"{bag.path} has no images on {wanted}; "
                f"its image topics are: {', '.join(images) or 'none'}"
            )
        images = named[:1]
    if not images:
        types = sorted({topic.type for topic in bag.topics.values()})
        raise InputError(f"{bag.path} has no image topic; it holds {', '.join(types) or 'nothing'}")
    pictures = [name for name in images if not ((first := bag.first(name)) and is_depth(first))]
    if not pictures:
        raise InputError(
            f"{bag.path} has only depth images on {', '.join(images)}; "
            "a colour or grey topic is needed"
        )
    if len(pictures) > 1:
        raise InputError(
            f"{bag.path} has several image topics; choose one with --topic: {', '.join(pictures)}"
        )
    return pictures[0]
