import cv2
import pytest

from fer_ros import Pipeline
from fer_ros.cli.main import main
from fer_ros.people.store import People
from fer_ros.simulation import Act, Conversation

SIZE = (320, 240)


def talk(expression="neutral", seconds=1.0):
    return Conversation(
        1, seconds, SIZE, fps=10, script=lambda *_: Act((0, 0, 0.7), expression=expression)
    )


def write_picture(path, image):
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), image)


def write_clip(path, frames):
    path.parent.mkdir(parents=True, exist_ok=True)
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, SIZE)
    for image, *_ in frames:
        video.write(image)
    video.release()


def names(**parameters):
    return [face.name for face in Pipeline(**parameters).process(talk().frame(0)[0], 0)]


def test_a_folder_enrols_and_forget_undoes_it(tmp_path, caplog):
    folder, store = tmp_path / "ada", tmp_path / "store"
    write_picture(folder / "Neutral/me.JPG", talk().frame(0)[0])
    write_picture(folder / "Neutral/wall.png", Conversation(0, size=SIZE).frame(0)[0])
    (folder / "Neutral/notes.txt").write_text("not a picture")
    write_clip(folder / "joy/take.avi", talk("happy"))
    assert main(["enroll", "Ada L.", str(folder), "--people", str(store)]) == 0
    crops = People(store).get("Ada L.").crops
    assert {name: len(found) for name, found in crops.items()} == {"neutral": 1, "happy": 10}
    assert "wall.png" in caplog.text and "notes.txt" in caplog.text
    assert names(people=store) == ["Ada L."] and names() == [""]
    assert main(["forget", "ada l.", "--people", str(store)]) == 0
    assert list(store.iterdir()) == [] and names(people=store) == [""]


@pytest.mark.parametrize(
    ("file", "people", "message"),
    [
        ("me.png", 1, "needs a subfolder"),
        ("hapy/me.png", 1, "'hapy' is no expression"),
        ("happy/wall.png", 0, "one clear face"),
        ("happy/us.png", 2, "one clear face"),
    ],
)
def test_an_unusable_folder_stores_nothing(tmp_path, capsys, file, people, message):
    write_picture(tmp_path / file, Conversation(people, size=(640, 480)).frame(0)[0])
    assert main(["enroll", "Ada", str(tmp_path)]) == 2
    assert message in capsys.readouterr().err
    assert not People().folder.exists()


@pytest.mark.parametrize(("seconds", "status"), [(12, 0), (5, 2)])
def test_a_sitting_asks_for_each_expression_and_stores_all_or_nothing(
    tmp_path, capsys, seconds, status
):
    write_clip(camera := tmp_path / "camera.avi", talk(seconds=seconds))
    options = ["--camera", str(camera), "--seconds", "0.5", "--expressions", "neutral", "happy"]
    assert main(["enroll", "Ada", *options]) == status
    assert "look happy" in capsys.readouterr().out
    assert [set(person.crops) for person in People()] == ([] if status else [{"neutral", "happy"}])


def test_forgetting_a_stranger_says_so(capsys):
    assert main(["forget", "Bo"]) == 2
    assert "'Bo' is not enrolled" in capsys.readouterr().err
