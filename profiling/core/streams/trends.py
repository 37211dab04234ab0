"""The tracker day by day."""

from dataclasses import dataclass, field

from profiling.core.durations import WEEK
from profiling.core.profiles import Profile
from profiling.core.sessions.table import Sessions
from profiling.core.streams.settings import MEMORY_DAYS, memory_in_sessions
from profiling.core.streams.tracker import Tracker


@dataclass
class Trends:
    """A tracker whose memory is set in days."""

    memory_days: int = MEMORY_DAYS
    tracker: Tracker = field(default_factory=Tracker)
    totals: list[int] = field(default_factory=list)  # the sessions of each of the last days

    def learn_day(self, sessions: Sessions) -> list[Profile]:
        """Learn the next day that has sessions. Gives the profiles at its end."""
        self.totals = [*self.totals, len(sessions)][-WEEK:]
        self.tracker.set_memory(memory_in_sessions(self.memory_days, self.totals))
        self.tracker.learn_many(sessions)
        return self.tracker.profiles()
