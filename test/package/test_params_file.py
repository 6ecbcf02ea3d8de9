import runpy
from pathlib import Path

import pytest

from fer_ros import InputError
from fer_ros.nodes.graph import NODES, plan
from fer_ros.nodes.params_file import pipeline_values, read_params_file
from fer_ros.nodes.settings import SETTINGS, checked_settings

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "params.yaml").write_text(text, encoding)
        return tmp_path / "params.yaml"

    return write


def test_the_reference_page_and_the_config_agree_with_the_definitions():
    reference = runpy.run_path(str(ROOT / "docs" / "reference.py"))
    assert reference["CONFIG"].read_text() == reference["config"](), "run `make reference`"
    assert reference["PAGE"].read_text() == reference["page"](), "run `make reference`"
    assert tuple(SETTINGS) == NODES
    for node, values in read_params_file(reference["CONFIG"]).items():
        assert checked_settings(node, values).model_dump() == SETTINGS[node]().model_dump()


@pytest.mark.parametrize(
    "text",
    [
        "rotation: 90",
        "/**: {ros__parameters: {rotation: 90}}",
        "head_tracker: {ros__parameters: {rotation: 90}}",
        "head_tracker: {rotation: 90}",
        "/fer/head_tracker: {ros__parameters: {rotation: 90}}",
        "/**/head_tracker: {ros__parameters: {rotation: 90}}",
        "/fer/*: {ros__parameters: {rotation: 90}}",
        "fer: {face_detector: {ros__parameters: {rotation: 90}}}",
        "{rotation: 90, /rear/head_tracker: {ros__parameters: {rotation: 180}}}",
        "{rotation: 90, /wheels: {ros__parameters: {speeds: [1, 2]}}}",
    ],
)
def test_every_spelling_reaches_both_stages(file, text):
    parameters = read_params_file(file(text))
    assert parameters["face_detector"] == parameters["head_tracker"] == {"rotation": 90}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(file, encoding):
    assert pipeline_values(file("people: Zoë\r\nloop: true\r\n", encoding)) == {"people": "Zoë"}


def test_a_nodes_own_section_wins_and_options_win_over_all(file):
    text = "{window: 1, seed: 1, classifier: {window: 2}, registration: {window: 3}}"
    planned = {p.name: p.parameters for p in plan(read_params_file(file(text)), {"seed": 2})}
    assert (planned["classifier"]["window"], planned["registration"]["window"]) == (2, 3)
    assert planned["head_tracker"]["seed"] == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("windw: 1", "'windw'"),
        ("window: soon", "'window'"),
        ("window: [1, 2]", "'window'"),
        ("window:", "'window'"),
        ("head_traker: {ros__parameters: {seed: 1}}", "'head_traker'"),
        ("head_tracker: {ros_parameters: {seed: 1}}", "ros_parameters"),
        ("/**: {ros_parameters: {seed: 1}}", "ros_parameters"),
        ("use_sim_time: soon", "'use_sim_time'"),
        ("qos_overrides: {/fer/emotions: {publisher: {reliability: fast}}}", "reliability"),
        ("- seed", "name: value"),
        ("seed: [", "not valid YAML"),
    ],
)
def test_a_mistake_is_named(file, text, cause):
    with pytest.raises(InputError, match=cause):
        pipeline_values(file(text))


def test_only_a_broken_node_or_the_sources_end_stops_the_graph():
    camera, detector, tracker, *_ = plan({}, {})
    assert [camera.exited(status) for status in (-9, -15, 0)] == ["restart", "restart", "finished"]
    assert {detector.exited(status) for status in [0, -9] * 10} == {"restart"}
    assert detector.exited(2) == "failed"
    assert [tracker.exited(1) for _ in range(5)] == ["restart"] * 4 + ["failed"]
