import pytest

from fer_ros.errors import InputError
from fer_ros.recordings.dataset import Label
from fer_ros.recordings.labels import read_labels
from fer_ros.results import EXPRESSIONS, Box

CLEAN = "file,person,expression,yaw\nclips/a.mp4,Zoë,happy,1.5\nclips/b.mp4,Max,scared,-20\n"


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def read(root, text=None, encoding="utf-8", data=".", classes=EXPRESSIONS):
    touch(root, "clips/a.mp4", "clips/b.mp4")
    (root / "labels.csv").write_bytes(text.encode(encoding))
    return read_labels(root / data, root / "labels.csv", classes)


def brief(dataset):
    return [(clip.path.name, clip.person, clip.expression) for clip in dataset.clips]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace(",", ";").replace("1.5", "1,5"), "cp1252"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "utf-8"),
        ("My study,,,\n,,,\n" + CLEAN.replace("\n", ",,\n\n") + ",,,\n", "utf-8"),
        (
            CLEAN.replace("file,person,expression,yaw", "File Name, Subject ,EMOTION,Yaw (deg)"),
            "utf-8",
        ),
        (CLEAN.replace("happy", " Joy").replace("scared", '"FEAR"').replace("/", "\\"), "utf-8"),
    ],
)
def test_a_file_as_spreadsheets_save_it_reads_like_a_clean_one(tmp_path, text, encoding):
    dataset = read(tmp_path, text, encoding)
    assert brief(dataset) == [("a.mp4", "Zoë", "happy"), ("b.mp4", "Max", "scared")]
    assert [clip.labels[0].yaw for clip in dataset.clips] == [1.5, -20]


def test_every_fault_is_named_with_its_line(tmp_path):
    text = "file,expression\nclips/a.mp4,hapy\n\nclips/c.mp4,sad\nclips/b.mp4,\n"
    with pytest.raises(InputError) as caught:
        read(tmp_path, text)
    for fault in ("2: unknown label 'hapy'", "4: there is no clip 'clips/c.mp4'", "5: it gives no"):
        assert f"labels.csv line {fault}" in str(caught.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        ("clips/a.mp4,Max,sad", "no header"),
        ("start,end,expression", "no labels"),
        ("start,end,expression\n2,1,sad", "line 2: the span does not end"),
        ("start,end,expression\n2,,sad", "line 2: a span needs both"),
        ('start,end,expression\n0,"1,234",sad', "line 2: .*decimal comma"),
        ("start,end,expression\n0,1,5,sad", "line 2 has more cells"),
        ("start_ms,end_ms,expression\n0,900,sad", "in seconds"),
        ("time,yaw,yaw\n0,1,2", "two columns"),
        ("time,yaw\n0,1\n,2", "line 3: it gives no time"),
        ("time,person,yaw\n0,Max,1\n0,Ann,2", "line 3: give a seat or a box"),
        ("time,yaw\n0,nan", "line 2: .*not a number"),
        ("frame,yaw\n1.000,3", "line 2: .*whole number"),
        ("seat,expression\n0,sad", "line 2: seats count from 1"),
        ("person,expression\nMax,sad\nMax,happy", "line 3 contradicts labels.csv line 2"),
        ("person,start,end,expression\nMax,0,2,sad\nAnn,1,3,sad", "line 3: give a seat or a box"),
    ],
)
def test_an_ambiguous_file_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text, data="clips/a.mp4")


def test_another_data_sets_class_is_left_out_with_a_note_or_kept_for_training(tmp_path):
    text = CLEAN.replace("scared,-20", "Calm,")
    dataset = read(tmp_path, text)
    assert brief(dataset) == [("a.mp4", "Zoë", "happy")]
    assert "'calm' (labels.csv line 3)" in dataset.notes[0]
    assert read(tmp_path, text, classes=None).clips[1].expression == "calm"


def test_spans_with_seats_and_boxes(tmp_path):
    text = "start,end,expression,seat,x,y,w,h\n0,1:02.5,sad,right,,,,\n1,2,anger,,5,6,7,8"
    (clip,) = read(tmp_path, text, data="clips/a.mp4").clips
    assert clip.expression == ""
    assert clip.labels == (
        Label(expression="sad", start=0, end=62.5, seat=-1),
        Label(expression="angry", start=1, end=2, box=Box(5, 6, 7, 8)),
    )


@pytest.mark.parametrize("end", ["1,200.25", "1.200,25", "1\xa0200,25", "20:00,25"])
def test_long_times_and_one_name_in_two_spellings(tmp_path, end):
    text = f"start;end;person;expression\n1;{end};Max\0;sad\n0;1;MAX;joy"
    (clip,) = read(tmp_path, text, data="clips/a.mp4").clips
    assert (clip.labels[0].end, clip.person) == (1200.25, "Max")


def test_one_recording_takes_only_its_own_rows(tmp_path):
    assert brief(read(tmp_path, CLEAN, data="clips/b.mp4")) == [("b.mp4", "Max", "scared")]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            ["Joy/a.mp4", "sad/1.png", "sad/2.png"],
            [("a.mp4", "", "happy"), ("1.png", "", "sad"), ("2.png", "", "sad")],
        ),
        (["sad/a.mcap", "sad/b/b_0.mcap"], [("a.mcap", "", "sad"), ("b", "", "sad")]),
        (["max/fear/a.mp4"], [("a.mp4", "max", "scared")]),
        (["fear/max/a.mp4"], [("a.mp4", "max", "scared")]),
        (["sad/take/1.png", "sad/take/2.png"], [("take", "", "sad")]),
        (
            ["Actor_07/01-01-06-01-02-01-07.mp4"],
            [("01-01-06-01-02-01-07.mp4", "actor07", "scared")],
        ),
        (["1001_DFA_DIS_XX.flv"], [("1001_DFA_DIS_XX.flv", "crema1001", "disgusted")]),
    ],
)
def test_labels_from_names(tmp_path, names, expected):
    touch(tmp_path, *names)
    assert brief(read_labels(tmp_path, classes=EXPRESSIONS)) == expected


def test_the_layout_of_ck_plus(tmp_path):
    label = "Emotion/S005/001/S005_001_00000011_emotion.txt"
    touch(tmp_path, label, *(f"cohn-kanade-images/S005/00{n}/S005_00{n}_1.png" for n in (1, 2)))
    (tmp_path / label).write_text("   3.0000000e+00\n")
    dataset = read_labels(tmp_path, classes=EXPRESSIONS)
    assert brief(dataset) == [("001", "S005", "disgusted")]
    assert "S005/002" in dataset.notes[0]


def test_the_layout_of_the_boston_university_set(tmp_path):
    touch(tmp_path, "uniform-light/jam1.avi")
    (tmp_path / "uniform-light/jam1.dat").write_text("1 0 0 0 0 0 0\n2 9 9 9 1.5 2.5 3.5\n")
    (clip,) = read_labels(tmp_path).clips
    assert clip.relative_pose
    assert clip.labels == (Label(person="jam", frame=0, roll=1.5, yaw=2.5, pitch=3.5),)


def test_a_collection_needs_labels_but_one_recording_does_not(tmp_path):
    touch(tmp_path, "a.mp4", "b.mp4")
    with pytest.raises(InputError, match=r"nothing in .* is labelled"):
        read_labels(tmp_path)
    assert read_labels(tmp_path / "a.mp4").clips[0].labels == ()
