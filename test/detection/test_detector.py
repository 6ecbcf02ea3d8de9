"""Choosing a detector, and getting YuNet from a hub of our own on the loopback interface."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fer_ros import InputError
from fer_ros.detection import yunet
from fer_ros.detection.detector import Detector
from fer_ros.parameters import DetectorParameters
from fer_ros.simulation import Act, Conversation


def detector(name):
    return Detector(DetectorParameters(detector=name))


@pytest.fixture
def hub(monkeypatch, tmp_path):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            server.awake.wait(30)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(server.content)

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.content, server.awake = [], b"not the model", threading.Event()
    server.awake.set()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.delenv("FER_ROS_MODELS")
    monkeypatch.delenv("HF_HUB_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    yield server
    server.awake.set()
    server.shutdown()
    server.server_close()


def test_yunet_is_downloaded_once(hub, data, tmp_path):
    hub.content = (data / "models" / yunet.FILE).read_bytes()
    assert [detector(name).name for name in ("yunet", "auto")] == ["yunet", "yunet"]
    assert hub.asked == [f"/opencv/face_detection_yunet/resolve/main/{yunet.FILE}"]
    assert (tmp_path / "fer_ros" / yunet.FILE).read_bytes() == hub.content


def test_a_wrong_file_is_neither_used_nor_kept(hub, tmp_path):
    with pytest.raises(InputError, match="checksum"):
        detector("yunet")
    assert not list(tmp_path.rglob("*.onnx"))


def test_a_silent_hub_does_not_hold_up_the_start(hub, caplog):
    hub.awake.clear()
    assert detector("auto").name == "viola_jones"
    (line,) = caplog.messages
    assert "Viola-Jones" in line
    assert "FER_ROS_MODELS" in line


def test_a_named_folder_is_the_only_source(hub, monkeypatch, tmp_path):
    monkeypatch.setenv("FER_ROS_MODELS", str(tmp_path))
    assert detector("auto").name == "viola_jones"
    with pytest.raises(InputError, match=yunet.FILE):
        detector("yunet")
    assert not hub.asked


@pytest.mark.parametrize("pose", [{}, {"roll_deg": 38}, {"yaw_deg": -45}], ids=str)
def test_viola_jones_finds_a_newcomer_in_a_still_room_and_keeps_finding_them(pose):
    def script(_number, time, _act):
        return Act(position=(0.2, 0, 0.9), **pose) if time > 0.5 else None

    finder, found = detector("viola_jones"), []
    for image, _, truths in Conversation(1, 3, (640, 480), fps=3, script=script):
        centres = [(x + w / 2, y + h / 2) for x, y, w, h in (d.box for d in finder.detect(image))]
        found += [
            any(0 < u - x < w and 0 < v - y < h for u, v in centres)
            for x, y, w, h in (truth.box for truth in truths)
        ]
    assert found[0]
    assert any(found[-4:])
