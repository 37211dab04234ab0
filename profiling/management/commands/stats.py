from argparse import ArgumentParser
from typing import Any

from profiling.core.facts.dimensions import DIMENSIONS
from profiling.core.facts.filters import parse_filters, split_condition
from profiling.exports.frames import write_frame
from profiling.management.base import DatabaseCommand
from profiling.queries.sites import existing_site
from profiling.queries.stats import site_stats


class Command(DatabaseCommand):
    help = "Print a site's sessions, visitors, page views and conversions as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("site", metavar="SITE")
        parser.add_argument(
            "--by", required=True, metavar="NAME", help=f"One of: {', '.join(DIMENSIONS)}."
        )
        parser.add_argument(
            "--where",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="Count only these sessions, or with != all others. A page may hold *.",
        )
        parser.add_argument(
            "--goal",
            metavar="PATTERN",
            help="A session that opened such a page is a conversion. Or a goal's name.",
        )
        parser.add_argument("--from", metavar="DAY", help="Such as 2026-03-01. Default: the first.")
        parser.add_argument("--to", metavar="DAY", help="Included. Default: the last.")

    def handle(self, *args: Any, **options: Any) -> None:
        site = existing_site(options["site"])
        filters = parse_filters(map(split_condition, options["where"]))
        days = {end: options[end] for end in ("from", "to")}
        write_frame(self.stdout, site_stats(site, options["by"], filters, options["goal"], days))
