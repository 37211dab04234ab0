"""How to read one kind of line, and what is found in it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from profiling.core.logs.formats.fields import Field
from profiling.core.logs.scan.bytes import SPAN
from profiling.core.logs.scan.lines import Lines

Scanner = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], int]
"""Takes the data and the lines' spans. For each line that fits, it adds the fields' spans to a
third array and the line's row to a fourth. Returns how many fit."""
Repair = Callable[[str], str]
"""Takes and gives a field's values, one to a line."""


class DateOrder(IntEnum):
    """How to read 01/02/2026. Tables' stored headers hold these numbers."""

    UNSTATED = 0
    DAY_FIRST = 1
    MONTH_FIRST = 2


@dataclass(frozen=True)
class Found:
    """The lines that have a format's shape. `found[Field.TIME]` is where their times are."""

    lines: Lines
    spans: np.ndarray

    def __getitem__(self, wanted: Field) -> np.ndarray:
        return self.spans[wanted, : len(self.lines)]

    def has(self, wanted: Field) -> bool:
        return bool(self[wanted].view(np.int64).any())

    def where(self, wanted: np.ndarray) -> "Found":
        if wanted.all():
            return self
        return Found(self.lines.where(wanted), self.spans.take(np.flatnonzero(wanted), axis=1))


@dataclass(frozen=True, eq=False)
class Format:
    name: str
    scanner: Scanner
    check: Callable[[Found], np.ndarray] | None = None
    """Which lines are in this format, where another has the same shape."""
    typed: bool = False
    """Whether people or spreadsheets write it, so that a visitor or a URL may be any text."""
    escape: str = "\\"
    date_order: DateOrder = DateOrder.UNSTATED
    always_utc: bool = False
    repairs: dict[Field, Repair] = field(default_factory=dict)
    """What undoes the server's own encoding of a field."""
    is_common: bool = False
    """Whether it is how a combined line begins, so that one which was cut short fits it."""

    def scan(self, lines: Lines) -> Found:
        spans, rows = np.zeros((len(Field), len(lines)), SPAN), np.empty(len(lines), np.intp)
        count = self.scanner(lines.data, lines.spans, spans, rows)
        found = Found(lines if count == len(lines) else lines.take(rows[:count]), spans)
        return found.where(self.check(found)) if self.check and count else found
