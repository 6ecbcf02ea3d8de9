import json
import shutil

import numpy as np
import pytest
from rosbags import rosbag1, rosbag2
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin
from rosbags.typesys import Stores, get_typestore

from fer_ros.camera import Camera
from fer_ros.errors import InputError
from fer_ros.recordings import Frame, open_recording
from fer_ros.recordings.bag_writer import BagWriter

IMAGES = np.random.default_rng(0).integers(0, 255, (24, 400, 400), np.uint8)
KINDS = [
    "ros1", "ros1-LZ4", "MCAP-NONE", "MCAP-STORAGE", "MCAP-MESSAGE", "MCAP-FILE",
    "SQLITE3-NONE", "SQLITE3-MESSAGE", "SQLITE3-FILE",
]  # fmt: skip


def write_bag(path, kind, topics=("/image",), numbers=range(24), stamped=True):
    """Image n is stamped 100 + n and recorded at 200 + n. Returns the bag and its storage file."""
    storage, _, compression = kind.partition("-")
    ros1 = storage == "ros1"
    store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)
    if ros1:
        writer = rosbag1.Writer(path := path.with_suffix(".bag"))
        if compression:
            writer.set_compression(writer.CompressionFormat[compression])
    else:
        writer = rosbag2.Writer(path, version=8, storage_plugin=StoragePlugin[storage])
        writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    name, types = "sensor_msgs/msg/Image", store.types
    with writer:
        for topic in topics:
            connection = writer.add_connection(topic, name, typestore=store)
            for n in numbers:
                stamp = types["builtin_interfaces/msg/Time"]((100 + n) * stamped, 0)
                header = types["std_msgs/msg/Header"](*[n] * ros1, stamp, "eye")
                message = types[name](header, 400, 400, "mono8", 0, 400, IMAGES[n].ravel())
                data = (store.serialize_ros1 if ros1 else store.serialize_cdr)(message, name)
                writer.write(connection, (200 + n) * 10**9, data)
    return path, path if ros1 else next(path.glob(f"{path.name}.*"))


def assert_first_images(frames):
    assert [frame.stamp for frame in frames] == list(range(100, 100 + len(frames)))
    assert np.array_equal([frame.image for frame in frames], IMAGES[: len(frames)])


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_bag_is_read_whole_and_when_cut_short(tmp_path, kind, caplog):
    bag, file = write_bag(tmp_path / "run", kind)
    frames = list(open_recording(bag))
    assert len(frames) == 24
    assert_first_images(frames)
    assert not caplog.records

    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    frames = list(open_recording(bag))
    assert 12 <= len(frames) <= 16
    assert_first_images(frames)
    assert "cut short" in caplog.text


@pytest.mark.parametrize("kind", ["ros1", "MCAP-NONE", "SQLITE3-NONE"])
def test_split_files_are_read_in_order_without_metadata(tmp_path, kind):
    (tmp_path / "run").mkdir()
    for part, numbers in ((2, range(3)), (10, range(3, 6))):
        _, file = write_bag(tmp_path / f"run_{part}", kind, numbers=numbers)
        shutil.move(file, tmp_path / "run")
    frames = list(open_recording(tmp_path / "run"))
    assert len(frames) == 6
    assert_first_images(frames)


def test_a_bag_is_read_up_to_damage_in_its_middle(tmp_path, caplog):
    bag, file = write_bag(tmp_path / "run", "MCAP-STORAGE")
    data = bytearray(file.read_bytes())
    start = data.index(b"\x28\xb5\x2f\xfd", len(data) // 4)
    data[start : start + 8] = bytes(8)
    file.write_bytes(data)
    assert_first_images(list(open_recording(bag))[:7])
    assert "damaged" in caplog.text


def test_several_topics_are_listed_and_one_can_be_chosen(tmp_path):
    bag, _ = write_bag(tmp_path / "run", "MCAP-NONE", ("/left", "/right"), range(2))
    with pytest.raises(InputError, match="--topic: /left, /right"):
        open_recording(bag)
    with pytest.raises(InputError, match="no images on /top; its image topics are: /left, /right"):
        open_recording(bag, "/top")
    assert len(list(open_recording(bag, "right"))) == 2


def test_images_without_stamps_take_the_recorders_clock(tmp_path):
    bag, _ = write_bag(tmp_path / "run", "MCAP-NONE", numbers=range(2), stamped=False)
    assert [frame.stamp for frame in open_recording(bag)] == [200, 201]


def test_a_written_bag_gives_back_its_frames_even_after_an_interruption(tmp_path):
    camera = Camera(400, 400, 300.0, 310.0, 199.0, 201.0, (0.1, 0.0, 0.0, 0.0, 0.0))
    with pytest.raises(KeyboardInterrupt), BagWriter(tmp_path / "run", {"seed": 3}) as writer:
        for n in range(3):
            writer.write_frame(Frame(IMAGES[n], 100 + n, n, 5 + n, camera, "eye"))
        raise KeyboardInterrupt
    frames = list(open_recording(tmp_path / "run"))
    assert len(frames) == 3
    assert_first_images(frames)
    assert (frames[0].camera, frames[0].frame_id, frames[0].recorded_at) == (camera, "eye", 5)
    with AnyReader([tmp_path / "run"]) as reader:
        connection, _, data = next(reader.messages())
        assert json.loads(reader.deserialize(data, connection.msgtype).data) == {"seed": 3}
    with pytest.raises(InputError, match="exists already"):
        BagWriter(tmp_path / "run", {})


def test_a_killed_writer_loses_at_most_a_second(tmp_path):
    with BagWriter(tmp_path / "run", {}) as writer:
        for n in range(35):
            writer.write_frame(Frame(IMAGES[0, :16, :16], n / 10, n, n / 10))
        shutil.copytree(tmp_path / "run", tmp_path / "as_a_kill_leaves_it")
    assert len(list(open_recording(tmp_path / "as_a_kill_leaves_it"))) == 31


@pytest.mark.parametrize(
    ("bag", "cause"),
    [
        ("ctu-vras/raw.bag", "several image topics(?!.*depth)"),
        ("ctu-vras/compressed.bag", "several image topics(?!.*depth)"),
        ("ctu-vras/compressedDepth.bag", "only depth images"),
        ("hri_engagement/2p_AA_FV_eng_1", "no image topic"),
    ],
)
def test_real_bags_are_refused_with_their_cause(data, bag, cause):
    with pytest.raises(InputError, match=cause):
        open_recording(data / "bags" / bag)


def test_a_real_robots_raw_and_compressed_images_agree(data):
    (raw,), (compressed,) = (
        open_recording(data / "bags/ctu-vras" / name, "/spot/camera/hand_color/image")
        for name in ("raw.bag", "compressed.bag")
    )
    error = (raw.image.astype(int) - compressed.image).reshape(30, 16, 40, 16, 3)
    assert np.abs(error.mean(axis=(1, 3))).mean() < 1  # JPEG changes pixels, but not block means.
