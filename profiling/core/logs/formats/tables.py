"""A CSV or TSV of visitor, time and URL, with or without a heading."""

import csv
import json
import re
from dataclasses import asdict, dataclass

import numpy as np

from profiling.core.logs.chunks import Chunk
from profiling.core.logs.formats.fields import Field, fields_named, lacking
from profiling.core.logs.formats.format import DateOrder, Format
from profiling.core.logs.formats.w3c import cell_scanner

MARK = "#Table: "
DELIMITERS = "\t,;|"
HEADING_WITHIN = 30
LONGEST_CELL = 2000
SPARE = (Field.OTHER, Field.REFERRER)
UNIT = re.compile(r"\s+\(.*\)$")
URL = re.compile(r"/|https?://", re.IGNORECASE)
TIME = re.compile(r"\d{9,19}(\.\d+)?$|(?=.*\d\d:\d\d)(\w+,? )?\w{1,9}[-/. ]\w{1,9}[-/., ]+\d")


@dataclass(frozen=True)
class Table:
    delimiter: str
    columns: list[str]
    heading: str = ""
    date_order: DateOrder = DateOrder.UNSTATED

    @classmethod
    def from_header(cls, header: str) -> "Table":
        return cls(**json.loads(header.removeprefix(MARK)))

    @property
    def header(self) -> str:
        """What each of the file's chunks carries."""
        return MARK + json.dumps(asdict(self))

    @property
    def fields(self) -> list[Field]:
        return fields_named(self.columns)

    def rows_of(self, chunk: Chunk) -> Chunk:
        """The chunk under this header, with a space for each line break inside a quoted cell."""
        data = chunk.data
        if b'"' in data and _leaves_a_quote_open(data):
            edge = re.escape(self.delimiter.encode()) + rb"\r\n"
            cell = rb'(?<![^%b])"(?:[^"]|""){0,%d}+"(?![^%b])' % (edge, LONGEST_CELL, edge)
            data = re.sub(cell, lambda found: b" ".join(found[0].splitlines()), data)
        return Chunk(data, chunk.first_line, self.header)

    def format(self) -> Format:
        # Spreadsheets may leave out a row's empty last cells. No page view depends on the spare.
        needed = max(place for place, field in enumerate(self.fields, 1) if field not in SPARE)
        return Format(
            "TSV" if self.delimiter == "\t" else "CSV",
            cell_scanner(self.fields, needed, self.delimiter),
            typed=True,
            escape='"',
            date_order=self.date_order,
            always_utc="utc" in self.heading.lower(),
        )


def _leaves_a_quote_open(data: bytes) -> bool:
    array = np.frombuffer(data, np.uint8)
    quotes, ends = (np.flatnonzero(array == byte) for byte in b'"\n')
    return bool((np.searchsorted(quotes, ends) & 1).any())


def find_table(lines: list[str]) -> Table | None:
    """The table that these lines begin. Its heading may stand below a title."""
    rows = [
        (line, delimiter, cells(line, delimiter))
        for line in lines[:HEADING_WITHIN]
        for delimiter in DELIMITERS
        if delimiter in line
    ]
    for line, delimiter, row in rows:
        table = Table(delimiter, [UNIT.sub("", cell) for cell in row], line.strip(" "))
        if not lacking(table.fields):
            return table
    for _, delimiter, row in rows:
        if len(lacking(fields_named(row))) == 1:  # a heading that lacks a column
            return None
        columns = ["url" if URL.match(c) else "time" if TIME.match(c) else "visitor" for c in row]
        if sorted(columns) == ["time", "url", "visitor"]:
            return Table(delimiter, columns)
    return None


def cells(line: str, delimiter: str) -> list[str]:
    """A row's cells, without empty ones at its end."""
    row = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
    while row and not row[-1].strip():
        row.pop()
    return [cell.strip() for cell in row]
