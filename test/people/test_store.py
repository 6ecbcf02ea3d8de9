import os
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fer_ros.errors import InputError
from fer_ros.people.store import VERSION, People, Shots


def shots(value, count=2):
    portraits = np.full((count, 96, 96, 3), value, np.uint8)
    return Shots(portraits[..., 0], portraits, np.zeros((count, 2), np.float32))


@pytest.fixture
def people(tmp_path):
    people = People(tmp_path / "people")
    people.save("Ada", {"happy": shots(1), "sad": shots(2)})
    return people


def test_nothing_is_created_until_someone_enrols(tmp_path):
    assert list(People(tmp_path / "people")) == []
    assert list(tmp_path.iterdir()) == []


def test_only_the_owner_can_read(people):
    assert [p.stat().st_mode & 0o777 for p in (people.folder, *people.folder.iterdir())] == [
        0o700,
        0o600,
    ]


def test_enrolling_again_replaces_only_the_expressions_given(people):
    people.save(" ADA ", {"sad": shots(3, count=5)})
    (ada,) = People(people.folder)
    assert {k: (len(v), v.max()) for k, v in ada.crops.items()} == {"happy": (2, 1), "sad": (5, 3)}


def test_another_process_sees_each_change_once(people):
    reader = People(people.folder)
    ada = reader.get("ada")
    people.save("Bo", {"happy": shots(4)})
    assert (reader.refresh(), reader.refresh()) == (True, False)
    assert reader.get("Ada") is ada and reader.get("Bo").name == "Bo"
    people.forget("Ada")
    assert reader.refresh() and reader.get("Ada") is None


@settings(max_examples=25)
@given(st.sampled_from(["../up", "/etc/x", "a/b", "*", "."]) | st.text(max_size=120))
def test_a_name_is_never_a_path(tmp_path_factory, name):
    root = tmp_path_factory.mktemp("names")
    people = People(root / "people")
    try:
        people.save(name, {"happy": shots(1)})
    except InputError:
        assert list(root.iterdir()) == []
        return
    assert [path.parent for path in root.rglob("*.*")] == [people.folder]
    assert People(people.folder).get(name)
    people.forget(name)
    assert list(people.folder.iterdir()) == []


def test_forgetting_removes_copies_and_half_written_files(people):
    (file,) = people.folder.iterdir()
    shutil.copy(file, people.folder / "copy.npz")
    file.with_suffix(".abc.part").write_bytes(b"half")
    people.forget("ada")
    assert list(people.folder.iterdir()) == []
    with pytest.raises(InputError, match="not enrolled"):
        people.forget("ada")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:5000]), "cannot be read"),
        (lambda file: file.write_bytes(b""), "cannot be read"),
        (lambda file: np.savez(file, **{**np.load(file), "crops_0": [1]}), "wrong shape"),
        (lambda file: np.savez(file, **{**np.load(file), "angles_0": [[np.nan] * 2] * 2}), "wrong"),
        (lambda file: np.savez(file, version=VERSION + 1), "newer"),
    ],
)
def test_a_damaged_or_newer_file_is_named_and_kept(people, caplog, spoil, message):
    (file,) = people.folder.iterdir()
    people.save("Bo", {"happy": shots(4)})
    spoil(file)
    content, reader = file.read_bytes(), People(people.folder)
    assert [person.name for person in reader] == ["Bo"]
    assert message in caplog.text and str(file) in caplog.text
    with pytest.raises(InputError, match=message):
        reader.save("Ada", {"happy": shots(5)})
    assert file.read_bytes() == content


def test_a_full_disk_loses_nothing(people, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        people.save("Ada", {"happy": shots(9)})
    assert People(people.folder).get("Ada").crops["happy"].max() == 1
    assert len(list(people.folder.iterdir())) == 1


def test_the_first_format_still_opens(tmp_path):
    crops, portraits, angles = shots(7)
    arrays = {"crops_0": crops, "portraits_0": portraits, "angles_0": angles}
    np.savez(tmp_path / "old.npz", version=1, name="Ada", labels=["sad"], **arrays)
    assert np.array_equal(People(tmp_path).get("Ada").crops["sad"], crops)
