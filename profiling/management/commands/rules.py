import json
from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import replace
from typing import Any

from profiling import wording
from profiling.core.errors import InputError
from profiling.core.rules import Rules, written
from profiling.management.base import DatabaseCommand
from profiling.models.sites import Site
from profiling.queries.rules import Erasure, erasure_of, logged_hosts
from profiling.queries.sessions import site_totals
from profiling.queries.sites import existing_site
from profiling.queries.uploads import site_rules
from profiling.services.intake.rules import apply_here, change_rules

NAMES = ", ".join(vars(Rules()))


class Command(DatabaseCommand):
    help = "Print a site's rules as JSON, or change some and wait until they are applied."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("site", metavar="SITE")
        parser.add_argument(
            "--set",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="Replace a rule. A list takes one entry in each --set, a JSON array, or nothing "
            f"to empty it. The names: {NAMES}.",
        )
        parser.add_argument(
            "--yes", action="store_true", help="Go ahead with a change that erases stored text."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        site = existing_site(options["site"])
        if options["set"]:
            self.change(site, options["set"], options["yes"])
        self.stdout.write(json.dumps(site_rules(site).as_json(), indent=2, ensure_ascii=False))

    def change(self, site: Site, settings: list[str], may_erase: bool) -> None:
        from profiling.tasks import handler_for  # slow to import

        old, before = site_rules(site), site_totals(site)
        rules = _with_settings(site, old, settings)
        if (erasure := erasure_of(site, rules)) and not may_erase:
            raise InputError(f"{_what_goes(erasure)} Nothing was saved: add --yes to go ahead.")
        change_rules(site, rules, wake_worker=False, expected=old)
        apply_here(site, handler_for, may_erase)
        after = site_totals(site)
        for key, label in (("sessions", "Sessions"), ("page_views", "Page views")):
            self.stderr.write(
                f"{label}: {before[key]:,} before, {after[key]:,} now", style_func=str
            )


def _with_settings(site: Site, rules: Rules, settings: list[str]) -> Rules:
    from profiling.core.entries import understand  # slow to import

    given = defaultdict(list)
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals or name not in vars(rules):
            raise InputError(f"Write {setting!r} as NAME=VALUE, with one of: {NAMES}.")
        given[name].append(value.strip())
    changed: dict[str, Any] = {}
    for name, values in given.items():
        if isinstance(getattr(rules, name), tuple):
            typed = [entry for value in values for entry in _entries(name, value)]
            changed[name] = understand(name, typed, rules, logged_hosts(site))
        elif isinstance(getattr(rules, name), int):
            changed[name] = _whole_number(name, values[-1])
        else:
            changed[name] = values[-1]
    return replace(rules, **changed)


def _entries(name: str, value: str) -> list[str]:
    """An IPv6 address and a log format may begin with a bracket too, but not as these do."""
    if not "".join(value.split()).startswith(('["', "['", "[[", "[]")):
        return [value] if name == "log_formats" else value.splitlines()
    try:
        return [written(entry) for entry in json.loads(value)]
    except (ValueError, TypeError):
        raise InputError(f"The value of {name} is no JSON array of texts.") from None


def _whole_number(name: str, value: str) -> int:
    try:
        return int(value)
    except ValueError:
        raise InputError(f"{name} must be a whole number, not {value!r}.") from None


def _what_goes(erasure: Erasure) -> str:
    return (
        f"This erases for good the text and addresses of {wording.counted(erasure.lines, 'line')} "
        f"now, and of every other once it is {wording.counted(erasure.days, 'day')} old."
    )
