"""Addresses of static files that change with their content, so browsers may keep them for good.

Django's own manifest storage does that too, but needs a `collectstatic` step.
"""

from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest
from whitenoise.middleware import WhiteNoiseMiddleware

FOR_GOOD = f"max-age={WhiteNoiseMiddleware.FOREVER}, public, immutable"


class VersionedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return f"{super().url(name)}?v={version(name)}"


class VersionedFiles(WhiteNoiseMiddleware):
    """During an upgrade a page may ask for a version that this process does not have."""

    def __init__(self, get_response: Any) -> None:
        super().__init__(get_response)
        for url in self.files:  # now, as WhiteNoise has just noted each file's length
            self.version_at(url)

    def immutable_file_test(self, path: str, url: str) -> bool:
        return False  # WhiteNoise would look for the version in the file's name

    def serve(self, static_file: Any, request: HttpRequest) -> Any:
        response = super().serve(static_file, request)
        if request.GET.get("v") == self.version_at(request.path_info):
            response["Cache-Control"] = FOR_GOOD
        return response

    def version_at(self, url: str) -> str:
        return version(url.removeprefix(self.static_prefix))


@cache
def version(name: str) -> str:
    return f"{crc32(Path(str(finders.find(name))).read_bytes()):08x}"
