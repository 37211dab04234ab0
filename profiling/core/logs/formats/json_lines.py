"""JSON lines: Caddy, Traefik, Cloudflare, nginx and Docker differ only in their keys."""

import re
from functools import cache
from itertools import product

import numpy as np

from profiling.core.logs.formats.fields import RANKED, Field, Meaning
from profiling.core.logs.formats.format import Format, Scanner
from profiling.core.logs.formats.layout import layout
from profiling.core.logs.formats.w3c import CLOUDFRONT_REPAIRS
from profiling.core.logs.scan.lines import Lines, scannable
from profiling.core.logs.scan.objects import (
    DASH_RANK,
    HEADERS,
    INHERITING,
    KEY,
    KEY_SLOTS,
    NESTING,
    PLAIN,
    key_hash,
    scan_objects,
)

NESTED = {
    *("request", "req", "httprequest", "http", "headers", "response", "res", "nginx", "access"),
    *("fields", "@fields", "client", "source", "url", "user_agent"),
}
"""The objects whose keys count. Others describe back ends, TLS or the answer's headers."""
OF_HEADERS = (Field.AGENT, Field.REFERRER, Field.FORWARDED, Field.HOST)
NOT_CLIENTS = {"user", "userid", "clientid", "session", "sessionid"}
"""A table may name its visitors so. In a server's log most lines have no such value."""
KEYS = (
    dict.fromkeys(NESTED, (Field.OTHER, 0))
    | {name: known for name, known in RANKED.items() if name.replace("_", "") not in NOT_CLIENTS}
    | {"log": (Field.MESSAGE, 0), "message": (Field.MESSAGE, 1)}
    | {"headers": (Field.AGENT, 0)}  # where all are logged, a missing agent was not sent
    | {"code": (Field.STATUS, DASH_RANK + 1)}  # Fluentd's, but so vague that any other is better
    | {"original": (Field.OTHER, 0)}  # Elastic's, inside "url" and "user_agent"
    # Caddy's warnings quote a request too. They have no status, and this makes them unreadable.
    | {"logger": (Field.STATUS, DASH_RANK + 2)}
)
ROLES = dict.fromkeys(NESTED, NESTING) | {"headers": HEADERS, "original": INHERITING}
CONSOLE = layout("Caddy console", "$time\t$level\thttp.log.access$name\t$any_text\t$message")


@cache
def json_lines() -> Format:
    """Without the key of CloudFront's URL, which leaves its lines to `cloudfront_json`."""
    others = {name: known for name, known in KEYS.items() if name != "cs_uri_stem"}
    return Format("JSON", _scanner(others))


@cache
def cloudfront_json() -> Format:
    """It keeps the names, the zone and the encoding of CloudFront's W3C log."""
    return Format("CloudFront", _scanner(KEYS), always_utc=True, repairs=CLOUDFRONT_REPAIRS)


def scan_caddy_console(
    data: np.ndarray, spans: np.ndarray, found: np.ndarray, rows: np.ndarray
) -> int:
    """A `Scanner`. Caddy's console format has the time in front, and all else as JSON."""
    outer = CONSOLE.scan(Lines(data, np.arange(len(spans)), spans))
    if not len(outer.lines):
        return 0
    count = json_lines().scanner(data, outer[Field.MESSAGE], found, rows)
    found[Field.TIME, :count] = outer[Field.TIME][rows[:count]]
    rows[:count] = outer.lines.indexes[rows[:count]]
    return count


def _scanner(known: dict[str, Meaning]) -> Scanner:
    keys = _hash_table(known)
    return lambda *arrays: scan_objects(keys, np.empty(len(Field), np.int64), *arrays)


def _hash_table(known: dict[str, Meaning]) -> np.ndarray:
    names = {spelling.encode(): name for name in known for spelling in _spellings(name)}
    keys = np.zeros(KEY_SLOTS, KEY)
    for spelling, name in names.items():
        hashed = key_hash(scannable(spelling), len(spelling))
        slot = hashed % KEY_SLOTS
        while keys["hash"][slot]:
            slot = (slot + 1) % KEY_SLOTS
        field, rank = known[name]
        may_be_empty = field == Field.AGENT  # which says that none was sent
        keys[slot] = hashed, field, rank, ROLES.get(name, PLAIN), may_be_empty, field in OF_HEADERS
    return keys


def _spellings(name: str) -> list[str]:
    """With a dash for any underscore, or with dots as Elastic's schema has them.

    >>> _spellings("response_status_code")[1::3]
    ['response_status-code', 'response.status_code']
    """
    dashed = product(*("_-" if letter == "_" else letter for letter in name))
    return [*map("".join, dashed), re.sub("_(?!code|agent)", ".", name)]
