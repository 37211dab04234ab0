"""How servers and spreadsheets spell a time. One example says where each number stands in it."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from profiling.core.logs.formats.format import DateOrder

MONTH_NAMES = (
    "jan ene gen янв",
    "feb fév fev фев",
    "mar mär mrz mrt maa мар",
    "apr avr abr апр",
    "may mai mag mei maj мая май",
    "jun juin giu июн",
    "jul juil lug июл",
    "aug aoû aou ago авг",
    "sep set сен",
    "oct okt ott out окт",
    "nov ноя",
    "dec dez déc dic des дек",
)
"""How each begins in English, then in the languages of western Europe and in Russian."""
HOURS_AHEAD = {
    "z": 0,
    "utc": 0,
    "gmt": 0,
    "wet": 0,
    "west": 1,
    "cet": 1,
    "cest": 2,
    "eet": 2,
    "eest": 3,
    "msk": 3,
    "jst": 9,
    "edt": -4,
    "est": -5,
    "mdt": -6,
    "mst": -7,
    "pdt": -7,
    "pst": -8,
}
"""Not CST, IST or BST, each of which names several zones."""

PART = r"(?:\d{1,4}+(?!\d)|[a-z\x80-\xff]{3,}+(?:\.(?=[/ ]))?)"
MARK = r"(?:\\?[-,./])? *"
WEEKDAY = rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*+{MARK})?"
DATE = rf"{WEEKDAY}(?P<first>{PART})(?P<mark>{MARK})(?P<middle>{PART}){MARK}(?P<last>{PART})"
CLOCK = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:[.,:](?P<fraction>\d+))?)?"
    r"(?:[ \x80-\xff]*(?P<half>[ap])\.?m\.?)?"
)
OFFSET = r"(?P<sign>[+-])(?!\d{3}\b)(?P<hours_ahead>\d\d?)(?::?(?P<minutes_ahead>\d\d))?"
REMARK = r" [a-z]{3,4}| \(.*\)"  # Go and JavaScript add the zone's name
ZONE = rf"(?: ?(?P<zone>{'|'.join(HOURS_AHEAD)}))?(?: ?{OFFSET}(?:{REMARK})?)?"
DOTTED_CLOCK = r"(?P<hour>\d\d?)\.(?P<minute>\d\d)(?:\.(?P<second>\d\d))?"
COMPACT_CLOCK = r"(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)"
PATTERNS = [
    re.compile(rf"\[?(?:{pattern})\]?".encode())
    for pattern in (
        rf"{DATE}(?:(?:[t:_-]|,? +(?:at |- )?){CLOCK}{ZONE})?",
        rf"{DATE} {DOTTED_CLOCK}",
        rf"{WEEKDAY}(?P<first>{PART}) +(?P<middle>{PART}) {CLOCK}{ZONE} (?P<last>{PART})",
        rf"(?P<year>\d{{4}})(?P<month>\d\d)(?P<day>\d\d)t?{COMPACT_CLOCK}{ZONE}",
        CLOCK + ZONE,
        r"(?P<epoch>\d{9,19})(?:[.,](?P<fraction>\d+))?",
        r"(?P<epoch>\d)\.(?P<fraction>\d{6,})e\+(?P<exponent>\d\d)",  # Excel keeps too few digits
        r"(?P<serial>\d{5})(?:[.,](?P<fraction>\d+))?",
    )
]
"""For text in lower case. `first`, `middle` and `last` are a date's parts, in any order."""


@dataclass(frozen=True)
class Spelling:
    places: dict[str, range] = field(default_factory=dict)
    """Where the digits of each number are, by the names in the patterns."""
    month: int = 0
    """If it is named."""
    half: bytes | None = None
    """The a or p of a twelve-hour clock."""
    sign: int = 1
    hours_ahead: int | None = None
    """Of a zone that is named."""


@lru_cache(maxsize=4096)
def spelling_of(example: bytes, order: DateOrder) -> Spelling | None:
    """None if it is no time, or if its day and month could be either way round.

    >>> spelling = spelling_of(b"1 March 2026", DateOrder.UNSTATED)
    >>> spelling.places, spelling.month
    ({'year': range(8, 12), 'day': range(0, 1)}, 3)
    """
    match = next(filter(None, (pattern.fullmatch(example.lower()) for pattern in PATTERNS)), None)
    if not match:
        return None
    words = {name: word for name, word in match.groupdict().items() if word}
    places = {name: range(*match.span(name)) for name, word in words.items() if word.isdigit()}
    month = 0
    if "first" in words:
        roles = _date_roles(words, order)
        if not roles or not {roles["year"], roles["day"]} <= places.keys():
            return None
        places |= {role: places.pop(part) for role, part in roles.items() if part in places}
        if "month" not in places and not (month := _month_named(words[roles["month"]])):
            return None
    sign = -1 if words.get("sign") == b"-" else 1
    hours_ahead = HOURS_AHEAD.get(words.get("zone", b"").decode())
    return Spelling(places, month, words.get("half"), sign, hours_ahead)


def _date_roles(words: dict[str, bytes], order: DateOrder) -> dict[str, str] | None:
    """Which of a date's three parts is the year, the month and the day."""
    first, middle, mark = words["first"], words["middle"], words.get("mark", b"")[:1]
    if first.isdigit() and len(first) == 4:
        return {"year": "first", "month": "middle", "day": "last"}
    if len(words["last"]) == 2 and mark == b"-" and middle.isdigit():  # 26-03-01 may be in 2026
        return None
    if not first.isdigit() or (middle.isdigit() and order == DateOrder.MONTH_FIRST):
        return {"year": "last", "month": "first", "day": "middle"}
    if not middle.isdigit() or mark == b"." or order == DateOrder.DAY_FIRST:
        return {"year": "last", "month": "middle", "day": "first"}
    return None


def _month_named(word: bytes) -> int:
    name = word.decode(errors="replace").lower()
    months = (n for n, names in enumerate(MONTH_NAMES, 1) if name.startswith(tuple(names.split())))
    return next(months, 0)
