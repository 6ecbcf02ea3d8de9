"""The live page in headless Chromium."""

import shutil
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from fer_ros.view import state
from fer_ros.view.server import LiveView


@pytest.fixture(scope="module")
def chromium():
    driver = shutil.which("chromedriver") or pytest.skip("needs Chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.add_argument("--headless=new")
    options.add_argument("--no-sandbox")
    options.add_argument("--disable-dev-shm-usage")
    options.add_argument("--no-proxy-server")
    options.add_argument(
        "--host-resolver-rules=MAP other.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    )
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
        yield running


@pytest.fixture
def browser(chromium, monkeypatch):
    monkeypatch.setattr(state, "LIFETIME", 600.0)
    yield chromium
    chromium.get("about:blank")


@pytest.fixture
def other_site(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def wait_for(browser, condition):
    WebDriverWait(browser, 60, 0.05).until(lambda _: browser.execute_script(f"return {condition}"))


def test_shows_video_avatar_probabilities_and_timeline(browser, view, face):
    browser.get(view.url)
    wait_for(browser, "document.body.innerText.includes('Waiting for the camera')")
    assert view.watched
    view.show_picture(np.zeros((240, 320, 3), np.uint8))
    view.show_people([face], {face.face_id: np.zeros((96, 96), np.uint8)})
    wait_for(browser, "[...document.images].map(i => i.naturalWidth).join() === '320,96'")
    text = browser.find_element("tag name", "article").text
    assert all(part in text for part in ("face1", "happy", "75%", "yaw 20°", "faces robot"))
    yellow = "document.querySelector('canvas').getContext('2d').getImageData(599, 9, 1, 1).data"
    wait_for(browser, f"{yellow}.join() === '240,228,66,255'")
    view.show_people([], {})
    wait_for(browser, "!document.querySelector('article')")
    assert [line for line in browser.get_log("browser") if line["level"] == "SEVERE"] == []


def test_names_stay_text(browser, view, face):
    name = "<img src=x><b>Zoë</b>"
    view.show_people([replace(face, name=name, probabilities={name: 1.0}, expression=name)], {})
    browser.get(view.url)
    wait_for(browser, "document.querySelector('h2')")
    assert browser.find_element("tag name", "h2").text == name
    assert browser.find_elements("tag name", "b") == []


def test_clears_itself_when_the_server_stops(browser, face):
    with LiveView(0) as view:
        view.show_people([face], {})
        browser.get(view.url)
        wait_for(browser, "document.querySelector('article')")
    wait_for(browser, "document.body.innerText.includes('not running')")
    assert browser.find_elements("tag name", "article") == []


def test_another_website_can_neither_read_nor_frame_it(browser, view, other_site):
    browser.get(other_site)
    outcomes = browser.execute_async_script(
        """const [url, done] = arguments;
        const frame = Object.assign(document.createElement('iframe'), {src: url});
        const reads = ['cors', 'no-cors'].map(mode => fetch(url + 'state', {mode}).then(r => r.ok, () => false));
        frame.onload = () => Promise.all(reads).then(done);
        document.body.append(frame);""",  # noqa: E501
        view.url,
    )
    assert outcomes == [False, False]
    browser.switch_to.frame(0)
    assert browser.find_elements("id", "people") == []
    assert not view.watched


def test_a_rebound_name_is_refused(browser, view):
    browser.get(view.url.replace("127.0.0.1", "other.test") + "state")
    WebDriverWait(browser, 30).until(lambda _: "403" in browser.page_source)
    assert not view.watched
