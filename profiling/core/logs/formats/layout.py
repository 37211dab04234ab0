"""Formats written as nginx writes them: fixed text, and `$variables` between."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from profiling.core.errors import InputError
from profiling.core.logs.formats.fields import RANKED, Field, assign_slots, fields_named
from profiling.core.logs.formats.format import Format
from profiling.core.logs.scan import layouts as scan

VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")
VARIABLES = RANKED | {"message": (Field.MESSAGE, 0)}
RULES = {"remote_user": scan.USER, "any_text": scan.TEXT}
FIELD_RULES = {
    Field.TIME: scan.TEXT,
    Field.AGENT: scan.TEXT,
    Field.REQUEST: scan.WORD,
    Field.TARGET: scan.WORD,
    Field.QUERY: scan.WORD,
    Field.REFERRER: scan.WORD,
}
TIME_EXAMPLES = {
    "time_local": "01/Mar/2026:10:00:00 +0000",
    "time_iso8601": "2026-03-01T10:00:00+00:00",
}
TAKE_THE_REST = ("message", "unused_fields")
ENCLOSING = ("]", '"', "\t", "|")
"""What ends a time or a request line wherever it comes, as a space does not."""


@dataclass
class Piece:
    """A variable and the fixed text after it. A template's first piece has only the text."""

    name: str
    text: str
    quoted: bool = False
    rule: int = scan.NOTHING
    stop: str = " "
    inside: str = " "
    """A character that the value holds, singly or in runs, and must not end at."""
    times_inside: int = 0

    @property
    def field(self) -> Field:
        return fields_named([self.name], VARIABLES)[0]


def layout(
    name: str, template: str, examples: dict[str, str] | None = None, **traits: Any
) -> Format:
    """`examples` show how the template's times are spelled. `traits` are those of a Format."""
    pieces = _pieces(template)
    fields, slots = assign_slots([piece.name for piece in pieces], VARIABLES)
    examples = TIME_EXAMPLES | (examples or {})
    for before, piece in pairwise(pieces):
        piece.quoted = before.text.endswith('"') and piece.text.startswith('"')
        piece.text = piece.text.removeprefix('"') if piece.quoted else piece.text
    for piece in pieces[1:]:
        _choose_rule(piece, piece is pieces[-1], examples.get(piece.name, ""))
    steps, text = _steps(pieces, slots)
    if fields[slots[-1]] == Field.STATUS and not pieces[-1].text:
        ending = scan.SIZE_AND_NO_QUOTES
    else:
        ending = scan.ANYTHING if Field.AGENT in fields else scan.WHOLE_QUOTES
    scanner = partial(scan.scan_layout, steps, text, ending)
    return Format(name, scanner, (*fields, Field.TRAILING), **traits)


def fields_of(template: str) -> list[Field]:
    """That of each piece."""
    return fields_named([piece.name for piece in _pieces(template)], VARIABLES)


def _pieces(template: str) -> list[Piece]:
    start, *rest = VARIABLE.split(template)
    pieces = [Piece("", start)]
    for braced, bare, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        before, piece = pieces[-1], Piece(braced or bare, text)
        touching = (before.field, piece.field) if before.name and not before.text else None
        if touching in ((Field.OTHER, Field.OTHER), (Field.PURPOSE, Field.PURPOSE)):
            before.text = text
        elif touching in (None, (Field.HOST, Field.TARGET)):
            pieces.append(piece)
        else:
            raise InputError(
                f"Nothing stands between {before.name} and {piece.name} in the log format, "
                "so they cannot be told apart."
            )
    return pieces


def _choose_rule(piece: Piece, is_last: bool, example: str) -> None:
    """Decide where the value ends."""
    field = piece.field
    if piece.quoted:
        piece.rule = scan.LOOSELY_QUOTED if field == Field.REQUEST else scan.QUOTED
    elif not piece.text and not is_last:  # a host, which ends where the path begins
        piece.rule, piece.stop = scan.WORD, "/"
    elif not piece.text and (field in (Field.AGENT, Field.REQUEST) or piece.name in TAKE_THE_REST):
        piece.rule, piece.stop = scan.WORD, "\n"  # which no line holds
    elif field in (Field.TIME, Field.REQUEST) and piece.text.startswith(ENCLOSING):
        piece.rule, piece.stop = scan.WORD, piece.text[0]
    else:
        piece.rule = RULES.get(piece.name, FIELD_RULES.get(field, scan.LIST))
        piece.stop = piece.text[:1] or " "
        if field == Field.REQUEST:  # GET /path HTTP/1.1
            piece.inside, piece.times_inside = " ", 2
        else:
            piece.inside = piece.stop
            piece.times_inside = len(re.findall(f"{re.escape(piece.stop)}+", example))


def _steps(pieces: list[Piece], slots: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """The scanner's steps, and all the fixed text that they point into."""
    steps, all_text = [], b""
    before_quotes = [piece.quoted for piece in pieces[1:]] + [False]
    for piece, slot, before_quote in zip(pieces, slots, before_quotes, strict=True):
        text = piece.text.encode()
        advance = len(text) - before_quote  # a quoted value reads its own opening quote
        if piece.rule != scan.TEXT:  # only free text needs that quote to find its own end
            text = text[:advance]
        start, all_text = len(all_text), all_text + text
        if piece.name or text:
            inside, stop = piece.inside.encode()[0], piece.stop.encode()[0]
            ending = piece.rule, inside, piece.times_inside, stop
            steps.append((slot, *ending, start, len(all_text), advance))
    return np.array(steps, scan.STEP), np.frombuffer(all_text, np.uint8)
