"""Profiles' sessions on each day that has any, as Trends and the API give them."""

from collections.abc import Iterator

from profiling.queries.profile_share import Share
from profiling.queries.selection import Selection
from profiling.queries.shares import Shares
from profiling.queries.traffic import by_day


class DailyShares:
    def __init__(self, selection: Selection) -> None:
        logged = selection.period.logged_days
        totals = by_day(selection.facts, logged, "sessions")
        self._places = [place for place, total in enumerate(totals) if total]
        self.days = [logged[place] for place in self._places]
        self.totals = [totals[place] for place in self._places]
        shares = Shares(selection).by_number.values() if selection.run else ()
        self.profiles = [share for share in shares if share.profile]

    def counts(self, share: Share) -> list[int]:
        return share.daily[self._places].tolist()

    def rows(self) -> Iterator[tuple[object, ...]]:
        """Day, id, parent, name, sessions and share, for each profile on each day."""
        for share in self.profiles:
            parent = share.parent and share.parent.number
            for day, own, total in zip(self.days, self.counts(share), self.totals, strict=True):
                yield day, share.number, parent, share.title, own, own / total
