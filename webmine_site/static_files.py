"""Addresses of static files that change with their content, so browsers may keep them for good.

Django's own manifest storage does that too, but needs a `collectstatic` step.
"""

from functools import cache
from pathlib import Path
from zlib import crc32

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


class VersionedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return f"{super().url(name)}?v={version(name)}"


@cache
def version(name: str) -> str:
    return f"{crc32(Path(str(finders.find(name))).read_bytes()):08x}"
