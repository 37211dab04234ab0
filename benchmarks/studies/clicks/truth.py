"""What people really opened. A recording is a folder that holds this beside its logs."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

TRUTH = "truth.jsonl"
LOGS = {"combined": "combined.log", "JSON": "json.log"}


class Click(NamedTuple):
    time: float  # just before the button went down, on the clock of nginx's $msec
    client: str
    url: str
    landing: bool


def write_truth(folder: Path, clicks: Iterable[Click]) -> None:
    lines = (json.dumps(click._asdict()) + "\n" for click in sorted(clicks))
    (folder / TRUTH).write_text("".join(lines))


def read_truth(folder: Path) -> list[Click]:
    return [Click(**json.loads(line)) for line in (folder / TRUTH).read_text().splitlines()]


def recordings(folder: Path) -> list[Path]:
    return sorted(path.parent for path in folder.rglob(TRUTH))
