"""The live view's server, over HTTP."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit
from urllib.request import urlopen

import cv2
import numpy as np
import psutil
import pytest

from fer_ros.view import state
from fer_ros.view.server import LiveView


def get(view, path="/state", **headers):
    connection = HTTPConnection(urlsplit(view.url).netloc, timeout=30)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as reply:
        return reply.status, reply.read()


@pytest.fixture(autouse=True)
def _long_lifetime(monkeypatch):
    monkeypatch.setattr(state, "LIFETIME", 600.0)


def test_listens_on_loopback_only(view):
    port = urlsplit(view.url).port
    sockets = psutil.Process().net_connections("tcp")
    assert [s.laddr.ip for s in sockets if s.laddr.port == port] == ["127.0.0.1"]


def test_a_taken_port_is_an_error(view):
    with pytest.raises(OSError, match="in use"):
        LiveView(urlsplit(view.url).port)


def test_serves_people_and_a_picture_of_bounded_size(view, face):
    view.show_picture(np.full((2160, 3840, 3), (255, 0, 0), np.uint8))
    view.show_people([face], {})
    shown = json.loads(get(view)[1])
    with urlopen(shown["picture"]) as jpeg:
        picture = cv2.imdecode(np.frombuffer(jpeg.read(), np.uint8), cv2.IMREAD_COLOR)
    assert picture.shape == (540, 960, 3)
    np.testing.assert_allclose(picture[0, 0], (255, 0, 0), atol=3)
    assert shown["people"][0]["probabilities"] == [["neutral", 0.25], ["happy", 0.75]]


def test_watching_and_results_both_expire(view, face, monkeypatch):
    view.show_people([face], {})
    view.show_picture(np.zeros((4, 4, 3), np.uint8))
    assert not view.watched
    get(view)
    assert view.watched
    monkeypatch.setattr(state, "LIFETIME", 0.0)
    assert json.loads(get(view)[1]) == {"picture": None, "people": []}
    assert not view.watched


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test"},
        {"Host": "localhost.other.test:80"},
        {"Host": "127.0.0.1@other.test"},
        {"Host": ""},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_websites_are_refused(view, headers):
    assert get(view, **headers)[0] == 403
    assert not view.watched


def test_a_tunnel_may_use_another_port(view):
    assert get(view, Host="localhost:9000")[0] == 200


@pytest.mark.parametrize("path", ["/server.py", "/../results.py", "/page.js/"])
def test_serves_no_other_file(view, path):
    assert get(view, path)[0] == 404
