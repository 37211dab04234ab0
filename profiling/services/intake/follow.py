"""Keeping a site current from a live log."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from io import BytesIO
from pathlib import Path
from threading import Event

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from profiling.core.errors import InputError
from profiling.core.logs.files import NotALog
from profiling.core.logs.follow import Position, find_position, next_lines, open_log, rotated_files
from profiling.core.logs.packing.compression import DAMAGE
from profiling.models.follow import FollowedFile
from profiling.models.intake import Upload
from profiling.models.sites import Site
from profiling.services.intake import uploads
from profiling.services.intake.importing import store_now

PAUSE_SECONDS = 60
"""Between looks. New lines rebuild their day and queue a run, so they are best taken together."""
LATE_SECONDS = 3600
"""How long a server may go on writing to a file that has been rotated."""


def follow(site: Site, path: Path, stop: Event, tell: Callable[[str], object]) -> None:
    """Store the log's new lines until `stop` is set."""
    if not path.is_file():
        raise InputError(f"{path} is not a file that can be followed.")
    follower = Follower(site, path.absolute(), tell)
    tell(f"Following {path}. New lines are stored every {PAUSE_SECONDS} seconds.")
    while True:
        try:
            for upload in follower.catch_up():
                tell(f"{upload.name}: {upload.lines:,} lines, {upload.page_views:,} page views")
        except (OperationalError, InterfaceError):
            tell("The database did not answer. The new lines will be stored when it does.")
            connection.close()
        if stop.wait(PAUSE_SECONDS):
            return


@dataclass
class Follower:
    """Lines and the position after them are stored together, so a kill loses or doubles none."""

    site: Site
    path: Path
    tell: Callable[[str], object] = print
    started: float = field(default_factory=time.time)
    unchanged: dict[Path, tuple[int, int, int]] = field(default_factory=dict)
    target: Path | None = None
    """What the path last led to. Some servers rotate by pointing a link at a new file."""

    @property
    def known(self) -> QuerySet[FollowedFile]:
        return self.site.followed_files.filter(path=str(self.path)).order_by("-pk")

    def catch_up(self) -> list[Upload]:
        """Store and count what is new. Returns the uploads that grew."""
        newest = self.known.aggregate(newest=Max("modified"))["newest"]
        since = newest - LATE_SECONDS if newest else self.started
        earlier, self.target = self.target, self.path.resolve()
        left = [earlier] if earlier and earlier != self.target else []
        with suppress(FileNotFoundError):  # it is being rotated this very moment
            for file in (*left, *rotated_files(self.path, since)):
                self._read_rotated(file)
            self._read(self.path)
        waiting = self.known.filter(upload__state=Upload.State.WAITING).reverse()
        grown = [store_now(each.upload) for each in waiting if each.upload]
        self.known.filter(modified__lt=since - LATE_SECONDS).delete()
        return grown

    def _read_rotated(self, path: Path) -> None:
        """One that is half compressed, or damaged, must not hold up the live file."""
        try:
            self._read(path)
        except (EOFError, *DAMAGE) as error:
            self.tell(f"{path.name} cannot be read to its end for now: {error}")

    def _read(self, path: Path) -> None:
        status = path.stat()
        state = status.st_ino, status.st_size, status.st_mtime_ns
        if self.unchanged.get(path) == state:
            return
        known = {Position(**each.position): each for each in self.known}
        with open_log(path) as file:
            position = find_position(file, list(known), is_live=path == self.path)
            followed = known.get(position) or FollowedFile(site=self.site, path=str(self.path))
            followed.modified = status.st_mtime
            for lines, after in next_lines(file, position):
                try:
                    self._store(followed, lines, after)
                except NotALog:
                    if not self.known.exists() and not _only_headers(lines, after.header):
                        raise
        self.unchanged[path] = state

    @transaction.atomic
    def _store(self, followed: FollowedFile, lines: bytes, after: Position) -> None:
        uploads.lock(self.site)
        stored = self.known.filter(pk=followed.pk).values_list("position", flat=True).first()
        if stored != followed.position:
            raise InputError(f"Another process is following {self.path} for this site.")
        # An upload for each day, so that retention can remove the old ones.
        name = f"{self.path.name}, followed on {timezone.localdate(timezone=self.site.zone)}"
        if (
            upload := uploads.extendable(self.site)
            .filter(pk=followed.upload_id or 0, name=name)
            .first()
        ):
            uploads.extend(upload, BytesIO(lines))
        else:
            upload = uploads.receive(self.site, name, BytesIO(lines), wake_worker=False)
        followed.upload, followed.position = upload, asdict(after)
        followed.save()


def _only_headers(lines: bytes, header: str) -> bool:
    rows = (line.strip() for line in lines.decode("utf-8-sig", "replace").splitlines())
    return all(row.startswith("#") or row in ("", header) for row in rows)
