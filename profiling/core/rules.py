"""What an admin may decide about how a site's logs are read."""

from dataclasses import asdict, dataclass, replace
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from profiling.core.errors import InputError
from profiling.core.outcomes import Reason

NO_AGENT = "-"  # stands for a user agent that was not sent
MAX_TIMEOUT_MINUTES = 360
MAX_RETENTION_DAYS = 36_500
MAX_LOG_FORMATS = 10  # each is tried on every line that the others leave
MAX_ENTRIES = 200
MAX_ENTRY_LENGTH = 1000
# A system keeps these among its zones, but they name no place, and polars refuses them.
_NOT_ZONES = {"Factory", "localtime", "posixrules", "posix", "right"}
_LISTS = (
    *("exclude", "hosts", "keep_parameters", "drop_parameters"),
    *("people_agents", "robot_agents", "ignored_reasons"),
    *("exclude_addresses", "exclude_referrers"),
)


@dataclass(frozen=True)
class Rules:
    """A pattern matches a whole text in any letter case, and its `*` stands for anything."""

    time_zone: str = "UTC"
    timeout_minutes: int = 30
    log_formats: tuple[str, ...] = ()
    retention_days: int = 0  # 0 keeps addresses for ever
    exclude: tuple[str, ...] = ()
    exclude_addresses: tuple[str, ...] = ()  # addresses, and ranges such as 192.0.2.0/24
    exclude_referrers: tuple[str, ...] = ()  # patterns of hosts, whose visitors are left out
    merge: tuple[tuple[str, str], ...] = ()  # a pattern, and the URL that its pages become
    hosts: tuple[str, ...] = ()  # none means all
    keep_parameters: tuple[str, ...] = ()
    drop_parameters: tuple[str, ...] = ()
    people_agents: tuple[str, ...] = ()
    robot_agents: tuple[str, ...] = ()
    ignored_reasons: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not is_time_zone(self.time_zone):
            raise InputError(f"{self.time_zone!r} is not a time zone like Europe/Paris.")
        if not 1 <= self.timeout_minutes <= MAX_TIMEOUT_MINUTES:
            raise InputError(f"The session timeout must be 1 to {MAX_TIMEOUT_MINUTES} minutes.")
        if not 0 <= self.retention_days <= MAX_RETENTION_DAYS:
            raise InputError(f"Addresses can be kept for 1 to {MAX_RETENTION_DAYS} days.")
        if len(self.log_formats) > MAX_LOG_FORMATS:
            raise InputError(f"A site can have at most {MAX_LOG_FORMATS} log formats.")
        if unknown := set(self.ignored_reasons) - {reason.key for reason in Reason}:
            raise InputError(f"{min(unknown)!r} is not a reason for which robots are set aside.")
        for entries in (*(getattr(self, name) for name in _LISTS), *zip(*self.merge, strict=True)):
            _check(entries)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Rules":
        lists = {name: tuple(stored.get(name, ())) for name in (*_LISTS, "log_formats")}
        merge = tuple((pattern, url) for pattern, url in stored.get("merge", ()))
        fields: dict[str, Any] = stored | lists | {"merge": merge}
        return cls(**fields)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def with_log_format(self, pasted: str) -> "Rules":
        """One more, since the stored uploads still need theirs."""
        if not pasted or pasted in self.log_formats:
            return self
        return replace(self, log_formats=(*self.log_formats, pasted))

    @property
    def hides_addresses(self) -> bool:
        """In the names of pages, and from the start: runs and trends copy those names."""
        return self.retention_days > 0

    def builds_like(self, other: "Rules") -> bool:
        """Whether both give the same sessions."""
        alike = replace(self, retention_days=other.retention_days) == other
        return alike and self.hides_addresses == other.hides_addresses


def is_time_zone(name: str) -> bool:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return False
    return name.partition("/")[0] not in _NOT_ZONES


def _check(entries: tuple[str, ...]) -> None:
    if len(entries) > MAX_ENTRIES:
        raise InputError(f"A rule can have at most {MAX_ENTRIES} entries.")
    if not all(0 < len(entry) <= MAX_ENTRY_LENGTH and entry.isprintable() for entry in entries):
        raise InputError(
            f"Each entry of a rule needs 1 to {MAX_ENTRY_LENGTH} printable characters."
        )
