"""What is known of some lines before any is judged, and the warnings that follow from it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

from profiling.core.durations import HOUR_SECONDS
from profiling.core.sessions.receipt import Example, Receipt

MOST_EXAMPLES = 20
# A followed upload goes on for a day, and a time without a zone may be most of another ahead.
FUTURE_HOURS = 48
NEARLY_ALL = 0.9
ENOUGH_REQUESTS = 20
TOLERABLY_UNREADABLE = 0.05
BUSY_HOUR = 100  # requests
GAP_HOURS, STEADY_GAP_HOURS = 24, 2
ONE_ADDRESS = (
    "Nearly every request comes from one address, probably a proxy or load balancer, so people "
    "who use the same browser count as one visitor. Log the X-Forwarded-For header."
)
BEHIND_PROXY = (
    "The logged addresses are those of a CDN or of routers, not of visitors, so sessions were "
    "rebuilt from user agents and referrers, and are less exact. Log the visitor's own address: "
    "CF-Connecting-IP behind Cloudflare, or else X-Forwarded-For."
)
NO_AGENTS = (
    "The log has no user agents, so robots are found only by what they do, and people who share "
    "an address count as one visitor. Use the combined log format."
)


@dataclass
class Summary:
    """Of a chunk or, added up, of an upload."""

    unreadable: int = 0
    ignored: int = 0
    without_agent: int = 0
    hours: Counter[int] = field(default_factory=Counter)  # requests, by hours since 1970
    misdated: Counter[int] = field(default_factory=Counter)  # the same; never stored
    formats: Counter[str] = field(default_factory=Counter)
    busiest: Counter[int] = field(default_factory=Counter)  # requests, by hashed address
    examples: list[Example] = field(default_factory=list)

    @classmethod
    def total(cls, parts: Iterable["Summary"]) -> "Summary":
        total = cls()
        for part in parts:
            total.unreadable += part.unreadable
            total.ignored += part.ignored
            total.without_agent += part.without_agent
            total.hours.update(part.hours)
            total.misdated.update(part.misdated)
            total.formats.update(part.formats)
            total.busiest.update(part.busiest)
            total.examples += part.examples[: MOST_EXAMPLES - len(total.examples)]
        return total

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Summary":
        counters = {name: Counter(dict(stored[name])) for name in ("hours", "formats", "busiest")}
        examples = [Example(*example) for example in stored["examples"]]
        fields: dict[str, Any] = stored | counters | {"examples": examples}
        return cls(**fields)

    def as_json(self) -> dict[str, Any]:
        return {
            name: list(value.items()) if isinstance(value, Counter) else value
            for name, value in vars(self).items()
            if name != "misdated"
        }

    @property
    def lines(self) -> int:
        return self.hours.total() + self.misdated.total() + self.unreadable + self.ignored

    def receipt(self, counts: dict[str, int], notes: Sequence[str] = ()) -> Receipt:
        return Receipt(
            lines=self.lines,
            counts=counts,
            unreadable=self.unreadable,
            ignored=self.ignored,
            misdated=self.misdated.total(),
            examples=self.examples,
            warnings=[*notes, *self.warnings()],
        )

    def set_aside(self, hours: Collection[int]) -> None:
        """Take the requests of some hours for those of a wrong clock."""
        self.misdated.update({hour: self.hours.pop(hour) for hour in hours if hour in self.hours})

    def warnings(self) -> list[str]:
        requests, found = self.hours.total(), []
        if max(self.busiest.values(), default=0) >= max(ENOUGH_REQUESTS, NEARLY_ALL * requests):
            found.append(ONE_ADDRESS)
        if self.without_agent > NEARLY_ALL * (requests + self.misdated.total()):
            found.append(NO_AGENTS)
        if self.unreadable > TOLERABLY_UNREADABLE * requests:
            found.append(
                f"{self.unreadable / (requests + self.unreadable):.0%} of the lines could not be "
                "read. If the server has a log format of its own, paste it into the site's rules."
            )
        if self.misdated:
            found.append(
                f"Lines dated in the future, or years from the rest of their file, were set aside: "
                f"{self.misdated.total():,}, such as one of {_hour(max(self.misdated))} UTC. "
                "Was the server's clock wrong?"
            )
        if gaps := self.gaps():
            start, end = (_hour(h) for h in max(gaps, key=lambda gap: gap[1] - gap[0]))
            others = f", the longest of {len(gaps)} gaps" if len(gaps) > 1 else ""
            found.append(f"No requests from {start} to {end} UTC{others}. Is a file missing?")
        return found

    def gaps(self) -> list[tuple[int, int]]:
        """The first silent hour of each, and the hour in which requests come again."""
        found = []
        for before, after in pairwise(sorted(self.hours)):
            is_steady = min(self.hours[before], self.hours[after]) > BUSY_HOUR
            if after - before > (STEADY_GAP_HOURS if is_steady else GAP_HOURS):
                found.append((before + 1, after))
        return found


def _hour(number: int) -> str:
    return f"{datetime.fromtimestamp(number * HOUR_SECONDS, UTC):%Y-%m-%d %H:%M}"
