"""The rows of a label file, however a spreadsheet saved it."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from fer_ros.errors import InputError

MAX_BYTES = 2**28
_HEADINGS = {
    "file": "file filename file_name path file_path filepath clip video image recording bag",
    "topic": "topic",
    "person": "person person_id subject subject_id actor participant speaker face_id name",
    "expression": "expression emotion label class",
    "start": "start start_time begin onset from",
    "end": "end end_time stop offset to",
    "time": "time timestamp stamp",
    "frame": "frame frame_index",
    "x": "x left",
    "y": "y top",
    "width": "width w",
    "height": "height h",
    "seat": "seat",
    "yaw": "yaw",
    "pitch": "pitch",
    "roll": "roll",
}
_UNIT = r"_(s|sec|secs|seconds|deg|degrees|px|pixels)$"
_NUMBER = r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?"
_GROUPED = r"[-+]?\d{1,3}(?P<mark>[., '])\d{3}((?P=mark)\d{3})*(?!(?P=mark))[.,]\d+"
"""Thousands are told from decimals only where both marks are there: `1,200.5` or `1.200,5`."""
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Row:
    """One row: the `cells` that we know, by our names for them, and the `others`."""

    origin: str
    cells: dict[str, str]
    others: dict[str, str]
    delimiter: str

    def number(self, column: str) -> float | None:
        """A cell as a number, with a decimal point or comma; None if it is empty."""
        text = self.cells.get(column, "")
        return self._parse(text, column) if text else None

    def integer(self, column: str) -> int | None:
        """A cell as a whole number; None if it is empty."""
        value = self.number(column)
        grouped = re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", self.cells.get(column, ""))
        if value is not None and (grouped or not value.is_integer()):
            raise InputError(f"{column} is {self.cells[column]!r}; write a plain whole number")
        return None if value is None else int(value)

    def seconds(self, column: str) -> float | None:
        """A cell as seconds, `minutes:seconds` or `hours:minutes:seconds`; None if it is empty."""
        if ":" not in (text := self.cells.get(column, "")):
            return self.number(column)
        if not re.fullmatch(r"(\d+:){1,2}\d+([.,]\d+)?", text):
            raise InputError(f"{column} is {text!r}, which is not a time")
        parts = reversed(text.replace(",", ".").split(":"))
        return sum(float(part) * 60.0**place for place, part in enumerate(parts))

    def _parse(self, text: str, column: str) -> float:
        plain = unicodedata.normalize("NFKC", text).replace("−", "-").rstrip("° ").lower()
        if grouped := re.fullmatch(_GROUPED, plain):
            plain = plain.replace(grouped["mark"], "")
        if not re.fullmatch(_NUMBER, plain) or len(plain) > 40:
            raise InputError(f"{column} is {text!r}, which is not a number")
        if self.delimiter == "," and re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain):
            raise InputError(f"{column} is {text!r}; is that a decimal comma? Use a point or none")
        return float(plain.replace(",", "."))


def read_table(path: Path) -> Iterator[Row]:
    """Yield the rows under the header, which may follow a title. Empty rows are passed over."""
    text = _read_text(path)
    try:
        delimiter, header_line, headings = _find_header(path, text)
        names = _name_columns(path, headings)
        for line, cells in _split(text, delimiter):
            if line <= header_line or not any(cells) or list(map(_heading, cells)) == headings:
                continue
            origin = f"{path.name} line {line}"
            if any(cells[len(headings) :]):
                raise InputError(f"{origin} has more cells than the header has columns")
            cells += [""] * (len(headings) - len(cells))
            known = {name: cells[index] for index, name in names.items()}
            others = {h: cells[i] for i, h in enumerate(headings) if h and i not in names}
            yield Row(origin, known, others, delimiter)
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}") from None


def _read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES >> 20} MiB; is it a label file?")
    spreadsheet_encodings = ["utf_8", "utf_16", "cp1252"]
    text = charset_normalizer.from_path(
        path, cp_isolation=spreadsheet_encodings, threshold=1
    ).best()
    if text is None or str(text).startswith("PK\x03\x04"):
        raise InputError(f"{path} is not text; save it as CSV")
    return str(text)


def _split(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        yield reader.line_num, [_CONTROL.sub(" ", cell).strip() for cell in cells]


def _heading(cell: str) -> str:
    """`Yaw (deg)` is `yaw`."""
    return re.sub(_UNIT, "", "_".join(re.findall(r"[^\W_]+", cell.casefold())))


def _find_header(path: Path, text: str) -> tuple[str, int, list[str]]:
    """The delimiter, line and headings of the early row that names the most known columns."""
    known = {word for words in _HEADINGS.values() for word in words.split()}
    candidates = [
        (delimiter, line, list(map(_heading, cells)))
        for delimiter in ",;\t|"
        for line, cells in itertools.islice(_split(text[:100_000], delimiter), 50)
    ]
    best = max(
        candidates,
        key=lambda found: (len(known & set(found[2])), len(set(found[2]))),
        default=("", 0, []),
    )
    if not known & set(best[2]):
        raise InputError(
            f"{path} has no header such as `file,person,expression`, `start,end,expression` "
            "or `time,yaw,pitch,roll`"
        )
    return best


def _name_columns(path: Path, headings: list[str]) -> dict[int, str]:
    names = {}
    for name, words in _HEADINGS.items():
        if heading := next((word for word in words.split() if word in headings), None):
            if headings.count(heading) > 1:
                raise InputError(f"{path} has two columns named {heading!r}")
            names[headings.index(heading)] = name
    # Passing over such a column would silently turn spans into whole clips.
    timing = [h for h in headings if re.match(r"(start|end|time)_(ms|ns|frame|min)", h)]
    if timing and not {"start", "time", "frame"} & set(names.values()):
        raise InputError(f"{path} has a column {timing[0]!r}; give `start` and `end` in seconds")
    return names
