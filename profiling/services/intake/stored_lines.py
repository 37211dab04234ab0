"""Finding the stored lines of some days."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple, TypeVar

from django.db.models import F, QuerySet

from profiling.core.durations import DAY_SECONDS
from profiling.core.sessions.days import Window, requests_by_day, windows
from profiling.core.sessions.gathering import Part
from profiling.core.sessions.lines import Lines
from profiling.core.threads import in_threads
from profiling.models.intake import Chunk, ChunkLines
from profiling.models.sites import Site

T = TypeVar("T")


def counted_chunks(site: Site) -> QuerySet[Chunk]:
    return Chunk.objects.filter(upload__site=site, pk__lte=F("upload__counted_through"))


def days_of(chunks: QuerySet[Chunk], zone: str) -> set[int]:
    hours = chunks.values_list("summary__hours", flat=True)
    return {day for own in hours for day in requests_by_day(dict(own), zone)}


class Source(NamedTuple):
    chunk: int
    file: int
    days: Collection[int]


class StoredLines:
    """The lines that some chunks have on some days."""

    def __init__(self, chunks: QuerySet[Chunk], days: Collection[int], zone: str) -> None:
        near = chunks.filter(
            last_time__gte=(min(days, default=0) - 1) * DAY_SECONDS,
            first_time__lt=(max(days, default=0) + 2) * DAY_SECONDS,
        )
        # The first to hold a line keeps it. A frozen one must, as its outcome is fixed.
        order = (F("upload__expired_at").asc(nulls_last=True), "upload", "number")
        rows = near.order_by(*order).values_list("pk", "upload", "file", "summary__hours")
        self._sources: list[Source] = []
        files: dict[tuple[int, int], int] = {}
        sizes: Counter[int] = Counter()
        for pk, upload, file, hours in rows:
            held = requests_by_day(dict(hours), zone)
            sizes.update({day: count for day, count in held.items() if day in days})
            self._sources.append(Source(pk, files.setdefault((upload, file), len(files)), held))
        self.uploads = [upload for upload, _ in files]  # of each file
        self.windows = windows(sizes, zone)

    def sources(self, window: Window) -> list[Source]:
        """The chunks that may have lines in a window, in the order of its parts."""
        days = set(window.days)
        return [source for source in self._sources if not days.isdisjoint(source.days)]

    def map(self, function: Callable[[Iterable[Part], Window], T]) -> Iterator[T]:
        """Call a function, in threads, on each window's parts."""
        found = ((self._parts(window), window) for window in self.windows)
        return in_threads(lambda arguments: function(*arguments), found)

    def _parts(self, window: Window) -> Iterator[Part]:
        """Read now, in the thread that has the connection, but unpacked and freed one by one."""
        sources = self.sources(window)
        rows = ChunkLines.objects.in_bulk([source.chunk for source in sources])
        return (Part(each.file, Lines.unpack(rows.pop(each.chunk).data)) for each in sources)
