import signal
import threading
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from profiling.core.errors import InputError
from profiling.management.base import DatabaseCommand
from profiling.management.files import add_reading_options, with_options
from profiling.models.sites import Site
from profiling.queries.sites import find_site
from profiling.queries.uploads import site_rules
from profiling.services.intake.rules import apply_here, change_rules
from profiling.services.sites import site_named


class Command(DatabaseCommand):
    help = "Store logs under a site, which is made if it is new, and print their receipts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("site", metavar="SITE")
        parser.add_argument(
            "logs", nargs="*", metavar="LOG", help="A log or an archive; - is standard input."
        )
        parser.add_argument(
            "--follow", type=Path, metavar="FILE", help="Keep storing a live log's new lines."
        )
        add_reading_options(parser.add_argument_group("rules to change on the site first"))

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["logs"] and not options["follow"]:
            raise InputError("Name at least one log, or one to --follow.")
        is_new = find_site(options["site"]) is None
        site = site_named(options["site"])
        try:
            old = site_rules(site)
            if (rules := with_options(old, options)) != old:
                change_rules(site, rules, wake_worker=False)
            if options["logs"]:
                self.ingest(site, options["logs"])
            if options["follow"]:
                self.follow(site, options["follow"])
        except (InputError, OSError):
            if is_new and not site.uploads.exists():
                site.delete()
            raise

    def ingest(self, site: Site, paths: list[str]) -> None:
        from profiling.services.intake.importing import ingest_files

        told = site.notices.values_list("pk", flat=True).first() or 0
        uploads, skipped = ingest_files(site, paths)
        if site_rules(site).retention_days:  # old lines must not wait for a worker
            from profiling.tasks import handler_for  # slow to import

            apply_here(site, handler_for, may_erase=False)
        for upload in uploads:
            self.stdout.write(f"{upload.name}\n{upload.receipt.text()}")
        for said in (*skipped, *site.notices.filter(pk__gt=told)):
            self.stderr.write(str(said), style_func=str)

    def follow(self, site: Site, path: Path) -> None:
        from profiling.services.intake.follow import follow

        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        follow(site, path, stop, self.stdout.write)
