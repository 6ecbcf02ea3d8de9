import struct
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import PIL.Image
import pytest

from fer_ros.errors import InputError
from fer_ros.recordings import open_recording
from fer_ros.recordings.playback import excerpt, read_ahead
from fer_ros.recordings.video_writer import VideoWriter


def shade(level):
    return np.full((48, 64, 3), level, np.uint8)


def write_video(path, images, rate=10):
    writer = VideoWriter(path, rate, images[0])
    for image in images:
        writer.write(image)
    writer.close()
    return path


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_a_video_can_be_read_twice_with_its_own_stamps(tmp_path):
    recording = open_recording(write_video(tmp_path / "a.mp4", [shade(0)] * 4))
    assert (recording.count, recording.rate, recording.live) == (4, 10, False)
    for frames in (recording, read_ahead(recording)):
        assert [frame.stamp for frame in frames] == [0, 0.1, 0.2, 0.3]


def test_a_variable_frame_rate_is_kept(tmp_path):
    first, *rest = (PIL.Image.fromarray(shade(level)) for level in (0, 80, 160, 240))
    first.save(tmp_path / "a.gif", save_all=True, append_images=rest, duration=[40, 500, 100, 40])
    assert [frame.stamp for frame in open_recording(tmp_path / "a.gif")] == [0, 0.04, 0.54, 0.64]


def test_a_phone_video_is_turned_upright(tmp_path):
    image = shade(0)
    image[:, :20] = 255
    data = bytearray((path := write_video(tmp_path / "a.mp4", [image] * 2)).read_bytes())
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = struct.pack(">5i", 0, 1 << 16, 0, -1 << 16, 0)
    path.write_bytes(data)
    upright = next(iter(open_recording(path))).image
    assert upright.shape == (64, 48, 3)
    assert upright[:16].min() > 200


def test_the_readable_part_of_a_cut_video_is_read(tmp_path, caplog):
    noise = np.random.default_rng(0).integers(0, 255, (60, 48, 64, 3), np.uint8)
    data = (path := write_video(tmp_path / "a.avi", list(noise))).read_bytes()
    path.write_bytes(data[: len(data) // 2])
    assert 10 < len(list(open_recording(path))) < 40
    assert "cut short" in caplog.text


def test_a_video_is_read_on_past_damage(tmp_path, caplog):
    noise = np.random.default_rng(0).integers(0, 255, (60, 48, 64, 3), np.uint8)
    data = bytearray((path := write_video(tmp_path / "a.mp4", list(noise))).read_bytes())
    data[len(data) // 3 : len(data) // 2] = bytes(len(data) // 2 - len(data) // 3)
    path.write_bytes(data)
    frames = list(open_recording(path))
    assert 45 < len(frames) < 60
    assert (frames[-1].index, frames[-1].stamp) == (59, 5.9)
    assert "damaged" in caplog.text


def test_a_url_is_read_and_its_password_is_not_shown(tmp_path):
    write_video(tmp_path / "a.mkv", [shade(0)] * 3)
    with serving(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as address:
        recording = open_recording(f"http://me:secret@{address}/a.mkv")
        frames = list(recording)
    assert len(frames) == 3
    assert "secret" not in recording.name


def test_a_stream_is_live_and_is_stamped_on_arrival():
    part = b"--cut\r\nContent-Type: image/jpeg\r\n\r\n%b\r\n" % cv2.imencode(".jpg", shade(9))[1]

    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=cut")
            self.end_headers()
            self.wfile.write(part * 5)

    with serving(Camera) as address:
        recording, before = open_recording(f"http://{address}/"), time.time()
        first, again = list(recording), list(recording)
    assert recording.live
    assert before <= first[0].stamp < again[0].stamp


def test_a_folder_is_read_in_natural_order_past_a_broken_picture(tmp_path, caplog):
    for number in (10, 2, 1):
        cv2.imwrite(str(tmp_path / f"frame{number}.png"), shade(number))
    (tmp_path / "frame3.png").write_text("broken")
    (tmp_path / "._frame1.png").write_text("a Mac's metadata")
    frames = list(open_recording(tmp_path))
    assert [(frame.index, frame.image.max()) for frame in frames] == [(0, 1), (1, 2), (3, 10)]
    assert len(caplog.records) == 1
    assert "frame3.png" in caplog.text


def test_a_picture_is_held_for_half_a_second(tmp_path):
    cv2.imwrite(str(tmp_path / "a.jpg"), shade(9))
    assert [f.stamp for f in open_recording(tmp_path / "a.jpg")] == [k / 30 for k in range(15)]


def test_an_excerpt_is_cut_and_thinned(tmp_path):
    recording = open_recording(write_video(tmp_path / "a.mkv", [shade(0)] * 20, rate=60))
    assert [frame.index for frame in excerpt(recording, duration=0.2, rate=30)] == [
        0,
        2,
        4,
        6,
        8,
        10,
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notes.txt", "Some words.\n" * 200, "not a video"),
        ("clip.mp4", "Some words.", "not a video"),
        ("clip.mp4", "", "is empty"),
        ("face.jpg", "Some words.", "not a JPEG"),
        ("run.bag", "Some words.", "not a bag"),
        ("run.mcap", "Some words.", "not a bag"),
        ("run.db3", "Some words.", "not a bag"),
    ],
)
def test_other_files_are_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        open_recording(tmp_path / name)


def test_an_empty_or_missing_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="is empty"):
        open_recording(tmp_path)
    with pytest.raises(InputError, match="no file or folder"):
        open_recording(tmp_path / "nowhere")
