"""Apache's `%{...}t`, a time as strftime spells it. One time may take several such directives."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from profiling.core.logs.formats.format import DateOrder

DIRECTIVE = re.compile(r"%[<>]?\{(?!(?:begin|end):?\})(?:begin:|end:)?([^{}]+)\}t")
WORDS = {"sec": "%s", "msec": "%s", "usec": "%s", "msec_frac": "%f", "usec_frac": "%f"}
"""Apache's own spellings, and strftime's nearest."""
CODE = re.compile(r"%[-_0^EO]?([a-zA-Z%])")
UNITS = {
    "year": "YyFDxcs",
    "month": "mbBhFDxcs",
    "day": "deFDxcs",
    "hour": "HIklRTrXcs",
    "minute": "MRTrXcs",
    "second": "STrXcs",
    "fraction": "f",
    "half of the day": "pPr",
    "offset": "z",
    "zone": "Z",
}
"""The codes that state each."""
JOINT = re.compile(r"[-./: T]?")
MONTH_FIRST = re.compile(r"%[-_]?m[-./]%[-_]?[de]|%[Dx]")
SOME_MOMENT = datetime(2026, 11, 11, 11, 11, 11, tzinfo=UTC)


@dataclass(frozen=True)
class OwnTimes:
    text: str
    """The format, with a `${variable}` in place of each time."""
    spellings: dict[str, str]
    """Of each variable."""

    @property
    def examples(self) -> dict[str, str]:
        return {
            name: CODE.sub(lambda code: SOME_MOMENT.strftime(f"%{code[1]}"), spelling)
            for name, spelling in self.spellings.items()
        }

    @property
    def date_order(self) -> DateOrder:
        date = self.spellings.get("date") or self.spellings.get("time", "")
        return DateOrder.MONTH_FIRST if MONTH_FIRST.search(date) else DateOrder.DAY_FIRST


def own_times(text: str) -> OwnTimes:
    """
    >>> own_times("%h %{begin:%F %T}t.%{msec_frac}t %{end:sec}t")
    OwnTimes(text='%h ${time} ${unused_1}', spellings={'time': '%F %T.%f', 'unused_1': '%s'})
    """
    start, *rest = DIRECTIVE.split(text)
    spellings: list[str] = []
    afters: list[str] = []
    for argument, after in zip(rest[::2], rest[1::2], strict=True):
        spelling = WORDS.get(argument, argument)
        if spellings and _continues(spellings[-1], afters[-1], spelling):
            spelling = spellings.pop() + afters.pop() + spelling
        spellings.append(spelling)
        afters.append(after)
    names = _names(spellings)
    text = start + "".join(f"${{{name}}}{after}" for name, after in zip(names, afters, strict=True))
    return OwnTimes(text, dict(zip(names, spellings, strict=True)))


def _continues(before: str, between: str, spelling: str) -> bool:
    """Whether a directive adds to the time before it, and does not begin another."""
    stated, added = _units(before), _units(spelling)
    if "day" in added and "hour" in stated:  # a date after its time of day is a field of its own
        return False
    is_near = JOINT.fullmatch(between) or (between == "," and added == {"fraction"})
    return bool(is_near and added and added.isdisjoint(stated))


def _names(spellings: list[str]) -> list[str]:
    """The first whole time is the request's. Failing that, it is a time of day and a date."""
    units = [_units(spelling) for spelling in spellings]
    is_whole = any({"day", "hour"} <= each for each in units)
    wanted = {"time": {"day", "hour"}} if is_whole else {"time": {"hour"}, "date": {"day"}}
    names = [f"unused_{place}" for place in range(len(spellings))]
    for name, needed in wanted.items():
        if places := [place for place, each in enumerate(units) if needed <= each]:
            names[places[0]] = name
    return names


def _units(spelling: str) -> set[str]:
    codes = set(CODE.findall(spelling))
    return {unit for unit, stating in UNITS.items() if codes.intersection(stating)}
