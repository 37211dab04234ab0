"""How sure the count of people is in a period."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet, Sum

from profiling.models.intake import Day
from profiling.wording import percent

DOUBTFUL_SHARE = 0.25  # of the sessions, beyond which their doubt is worth a warning
OUTDATED = (
    "These figures were counted by an earlier release, which let more robots through. The stored "
    "logs are being read again."
)


@dataclass(frozen=True)
class Certainty:
    """Sessions, by what shows that they are people's."""

    sessions: int
    confirmed: int
    untested: int
    days: int
    proxied_days: int

    @classmethod
    def of(cls, days: QuerySet[Day]) -> "Certainty":
        """The days must not be those of an earlier release, which kept none of this."""
        sums = {
            f"all_{name}": Sum(name, default=0) for name in ("sessions", "confirmed", "untested")
        }
        proxied = Count("pk", filter=Q(is_proxied=True))
        return cls(*days.aggregate(**sums, days=Count("pk"), proxied=proxied).values())

    @property
    def likely(self) -> int:
        """Those that loaded no assets where people do, but had a reason not to."""
        return self.sessions - self.confirmed - self.untested

    @property
    def confirmed_share(self) -> float | None:
        return self.confirmed / self.sessions if self.sessions else None

    def warnings(self) -> list[str]:
        if self.untested > DOUBTFUL_SHARE * self.sessions:
            share = percent(self.untested / self.sessions)
            return [
                f"The count of people may be too high: for {share} of the sessions the log has too "
                "few styles, scripts and images to tell a browser from a robot that poses as one. "
                "If the server leaves those requests out of its log, have it write them."
            ]
        if self.sessions - self.confirmed > 2 * DOUBTFUL_SHARE * self.sessions:
            return [
                f"The count of people may be too high: only {percent(self.confirmed_share)} of the "
                "sessions are confirmed by the styles, scripts or images that a browser loads. The "
                "others mostly opened files and pages that have none, or had them cached."
            ]
        return []
