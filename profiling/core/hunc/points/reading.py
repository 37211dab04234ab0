"""Points from a CSV file, as people and spreadsheets save it."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import islice, zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from profiling.core.errors import InputError
from profiling.core.hunc.points.settings import MOST_COLUMNS, MOST_POINTS

MOST_BYTES = 5_000_000

_MOST_CELLS = 100
_MOST_TITLE_ROWS = 100
_SAMPLE = 200
_MISSING = {"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"}
_TOTALS = {"total", "totals", "grand total", "sum"}
_ID = re.compile(r"(^|[ _])id$", re.IGNORECASE)
_WHOLE = re.compile(r"(\d{1,18})(?:[.,]0+)?")
_NUMBERS = {
    decimal: re.compile(
        rf"[+-]?((\d+|[1-9]\d?\d?([{group} ']\d{{3}})+)([{decimal}]\d*)?|[{decimal}]\d+)"
        r"(e[+-]?\d+)?"
    )
    for decimal, group in (".,", ",.")
}
"""How a number is spelled, by its decimal mark. The other mark may group its digits."""


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class PointTable:
    names: list[str]
    points: NDArray[np.float64]
    header: list[str]  # of the whole file
    rows: list[list[Any]]  # as they came, a cell for each column
    used: list[int]  # the row of each point

    @classmethod
    def of(cls, names: list[str], points: NDArray[np.float64]) -> "PointTable":
        """Of points that came from no file."""
        return cls(names, points, names, points.tolist(), list(range(len(points))))

    @property
    def skipped(self) -> int:
        """Rows with a value missing."""
        return len(self.rows) - len(self.used)


def read_points(data: bytes, columns: Sequence[str] = ()) -> PointTable:
    """The named columns or, with no names, all that hold measurements.

    >>> table = read_points(b"Survey\\nid;x;y;kind\\n1;0,5;2;a\\n2;1,5;7;b\\n3;;1;a\\n")
    >>> table.names, table.points.tolist(), table.skipped
    (['x', 'y'], [[0.5, 2.0], [1.5, 7.0]], 1)
    """
    names, rows = _split_header(_rows(data))
    chosen = _named(names, columns) if columns else _measurements(names, rows)
    if not 2 <= len(chosen) <= MOST_COLUMNS:
        raise InputError(
            f"Clustering takes 2 to {MOST_COLUMNS} columns of numbers, and there are "
            f"{len(chosen)}. Name the columns to use."
        )
    picked = [Row(line, [_cell(cells, column) for column in chosen]) for line, cells in rows]
    used = [place for place, row in enumerate(picked) if _MISSING.isdisjoint(row.cells)]
    points = np.array(_numbers([picked[place] for place in used])).reshape(len(used), len(chosen))
    padded = [(cells + [""] * len(names))[: len(names)] for _, cells in rows]
    return PointTable([names[column] for column in chosen], points, names, padded, used)


def _rows(data: bytes) -> list[Row]:
    if len(data) > MOST_BYTES:
        raise InputError(f"The file is larger than {MOST_BYTES // 1_000_000} MB.")
    if b"\0" in data.partition(b"\n")[0]:  # further down, NULs only pad cells
        raise InputError("This is not a text file in UTF-8. Save it as “CSV UTF-8”.")
    text = data.decode("utf-8-sig", "replace").replace("\0", "")
    lines = csv.reader(StringIO(text, None), delimiter=_delimiter(text), skipinitialspace=True)
    filled = (Row(lines.line_num, cells) for cells in lines if "".join(cells).strip())
    try:
        rows = list(islice(filled, MOST_POINTS + _MOST_TITLE_ROWS))
    except csv.Error as error:
        raise InputError(f"Line {lines.line_num} is not CSV: {error}.") from error
    if any(len(cells) > _MOST_CELLS for _, cells in rows):
        raise InputError(f"The file has more than {_MOST_CELLS} columns.")
    return rows


def _delimiter(text: str) -> str:
    """The first that most lines hold. The comma comes last, since it may be a decimal mark."""
    lines = [line for line in text[:20_000].splitlines() if line.strip()]
    common = (mark for mark in "\t;|," if sum(mark in line for line in lines) > 0.7 * len(lines))
    return next(common, " ")


def _split_header(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The data starts with two numbers in a row. The line above it, if any, names the columns."""
    starts = (at for at, (_, cells) in enumerate(rows) if sum(map(_is_number, cells)) >= 2)
    start = next(starts, None)
    if start is None:
        raise InputError("No row has two numbers. Each row should be a point, such as 1.5,20.")
    while start and any(map(_is_number, rows[start - 1].cells[1:])):
        start -= 1  # rows with gaps come first
    if len(rows) - start > MOST_POINTS:
        raise InputError(f"The file has more than {MOST_POINTS:,} points. Send a sample of them.")
    header = rows[start - 1].cells if start else []
    columns = zip_longest(header, rows[start].cells, fillvalue="")
    names = [name.strip() or f"Column {at}" for at, (name, _) in enumerate(columns, 1)]
    body = [row for row in rows[start:] if row.cells != header]
    if len(body) > 1 and _tidy(body[-1].cells[0]).rstrip(":") in _TOTALS:
        body.pop()
    for line, cells in body:
        if "".join(cells[len(names) :]).strip():
            raise InputError(f"Line {line} has more values than the {len(names)} columns.")
    return names, body


def _named(names: list[str], wanted: Sequence[str]) -> list[int]:
    known = [name.casefold() for name in names]
    for name in wanted:
        if name.casefold() not in known:
            raise InputError(f"There is no column “{name}”. There are: {', '.join(names)}.")
    return [known.index(name.casefold()) for name in wanted]


def _measurements(names: list[str], rows: list[Row]) -> list[int]:
    """Columns that are mostly numbers, but neither constant, an id nor a row number."""

    def is_measurement(column: int) -> bool:
        values = [value for _, cells in rows if (value := _cell(cells, column)) not in _MISSING]
        sample = values[:: len(values) // _SAMPLE + 1]
        if len(set(values)) < 2 or sum(map(_is_number, sample)) <= len(sample) / 2:
            return False
        return not (_ID.search(names[column]) or _counts_rows(values))

    return [column for column in range(len(names)) if is_measurement(column)]


def _counts_rows(values: list[str]) -> bool:
    counts = [int(whole[1]) for whole in map(_WHOLE.fullmatch, values) if whole]
    return len(counts) > len(values) / 2 and set(np.diff(counts).tolist()) == {1}


def _numbers(rows: list[Row]) -> list[float]:
    """Of every cell. All have the same decimal mark."""
    cells = [(line, value) for line, values in rows for value in values]
    misfits = {
        mark: [(line, value) for line, value in cells if not number.fullmatch(value)]
        for mark, number in _NUMBERS.items()
    }
    decimal = min(misfits, key=lambda mark: len(misfits[mark]))
    if misfits[decimal]:
        line, value = misfits[decimal][0]
        raise InputError(f"Line {line}: “{value[:40]}” is not a number like the others.")
    for line, value in cells:
        if "," in value and not any(misfits.values()):
            raise InputError(
                f"Line {line}: “{value}” may have a decimal comma or a thousands separator. "
                "Save the numbers with a decimal point and no separator."
            )
    plain = str.maketrans({**dict.fromkeys(".,' "), decimal: "."})
    return [float(value.translate(plain)) for _, value in cells]


def _cell(cells: list[str], column: int) -> str:
    return _tidy(cells[column]) if column < len(cells) else ""


def _tidy(cell: str) -> str:
    return " ".join(cell.split()).lower().replace("−", "-")


def _is_number(cell: str) -> bool:
    return any(number.fullmatch(_tidy(cell)) for number in _NUMBERS.values())
