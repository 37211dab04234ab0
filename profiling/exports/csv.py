"""CSV that is safe to open in a spreadsheet. The file commands use it too, so no Django here."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, islice
from typing import Protocol

# Where a spreadsheet may begin a cell, and the sign that would make that cell a formula. One that
# splits at semicolons or tabs sees our quotes in the midst of a cell, so they protect neither those
# nor a line break. Some skip spaces and quotes first, and some read full-width signs.
SIGNS = "-=+@＝＋－＠"
FORMULA = rf"""((?:^|[;\t\r\n])(?:[^\S\t\r\n]|")*)([{SIGNS}])"""
_FORMULA = re.compile(FORMULA)
_DOUBTFUL_STARTS = tuple(f' "{SIGNS}')
ROWS_PER_CHUNK = 1000

Rows = Iterable[Iterable[object]]


class TextStream(Protocol):
    def write(self, text: str, /) -> object: ...


def write_csv(stream: TextStream, header: Sequence[str], rows: Rows) -> None:
    for chunk in csv_chunks(header, rows):
        stream.write(chunk)


def csv_chunks(header: Sequence[str], rows: Rows) -> Iterator[str]:
    remaining = chain([header], rows)
    while batch := list(islice(remaining, ROWS_PER_CHUNK)):
        text = io.StringIO()
        csv.writer(text).writerows(map(_cell, row) for row in batch)
        yield text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        # Three quick looks spare nearly every cell the slow pattern.
        if value.startswith(_DOUBTFUL_STARTS) or ";" in value or not value.isprintable():
            return _FORMULA.sub(r"\1'\2", value)
        return value
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"  # Excel takes a time with an offset for text
    if isinstance(value, float):
        return round(value, 6)
    return value
