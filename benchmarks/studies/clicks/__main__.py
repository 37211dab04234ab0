"""Precision and recall of page views: python -m benchmarks.studies.clicks"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.studies.clicks.next_site import next_site
from benchmarks.studies.clicks.plain_site import plain_site
from benchmarks.studies.clicks.recording import record
from benchmarks.studies.clicks.scoring import report
from benchmarks.studies.clicks.truth import recordings
from tests.support.browser import CHROMIUM
from tests.support.programs import find


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.studies.clicks")
    parser.add_argument("--seed", type=int, default=1)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--keep", type=Path, metavar="DIR", help="keep the logs and the truth here")
    mode.add_argument("--score", type=Path, metavar="DIR", help="score a kept recording again")
    given = parser.parse_args()
    if given.score:
        if not (found := recordings(given.score)):
            parser.error(f"{given.score} holds no recording")
        report(found)
        return
    programs = {name: find(name) for name in ("nginx", "npm", "wget")} | {"chromium": CHROMIUM}
    if missing := [name for name, path in programs.items() if not path]:
        parser.error(f"a recording needs {', '.join(missing)}")
    with tempfile.TemporaryDirectory(prefix="webmine-clicks-") as temporary:
        work = Path(temporary)
        kept = given.keep or work / "kept"
        with next_site(work / "next") as first:
            record([first, plain_site(work / "plain")], given.seed, kept)
        report(recordings(kept))


if __name__ == "__main__":
    main()
