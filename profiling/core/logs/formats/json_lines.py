"""JSON lines: Caddy, Traefik, Cloudflare, nginx and Docker differ only in their keys."""

import re
from functools import cache
from itertools import product

import numpy as np

from profiling.core.logs.formats.fields import RANKED, Field, Meaning
from profiling.core.logs.formats.format import Format, Scanner
from profiling.core.logs.formats.w3c import CLOUDFRONT_REPAIRS
from profiling.core.logs.scan.bytes import ANY_CASE
from profiling.core.logs.scan.lines import Lines
from profiling.core.logs.scan.objects import (
    INHERITING,
    KEY,
    KEY_SLOTS,
    NESTING,
    PLAIN,
    scan_objects,
)

NESTED = {
    *("request", "req", "httprequest", "http", "headers", "response", "res", "nginx", "access"),
    *("fields", "@fields", "client", "source", "url", "user_agent"),
}
"""The objects whose keys count. Others describe back ends, TLS or the answer's headers."""
LAST_RANK = 255
NOT_CLIENTS = {"user", "userid", "clientid", "session", "sessionid"}
KEYS = (
    dict.fromkeys(NESTED, (Field.OTHER, 0))
    | {name: known for name, known in RANKED.items() if name.replace("_", "") not in NOT_CLIENTS}
    | {"log": (Field.MESSAGE, 0), "message": (Field.MESSAGE, 1)}
    | {"headers": (Field.AGENT, 0)}  # where all are logged, a missing agent was not sent
    | {"code": (Field.STATUS, LAST_RANK), "original": (Field.OTHER, 0)}
)
ROLES = dict.fromkeys(NESTED, NESTING) | {"original": INHERITING}


@cache
def json_lines() -> Format:
    others = {name: known for name, known in KEYS.items() if name != "cs_uri_stem"}
    return Format("JSON", _scanner(others))


@cache
def cloudfront_json() -> Format:
    """It keeps the names, the zone and the encoding of CloudFront's W3C log."""
    return Format("CloudFront", _scanner(KEYS), always_utc=True, repairs=CLOUDFRONT_REPAIRS)


def _scanner(known: dict[str, Meaning]) -> Scanner:
    keys = _hash_table(known)
    return lambda *arrays: scan_objects(keys, np.empty(len(Field), np.int64), *arrays)


def _hash_table(known: dict[str, Meaning]) -> np.ndarray:
    names = {spelling: name for name in known for spelling in _spellings(name)}
    hashes = Lines.of([spelling.encode() for spelling in names], np.arange(len(names))).hashes(
        ANY_CASE
    )
    keys = np.zeros(KEY_SLOTS, KEY)
    for name, hashed in zip(names.values(), hashes.tolist(), strict=True):
        slot = hashed % KEY_SLOTS
        while keys["hash"][slot]:
            slot = (slot + 1) % KEY_SLOTS
        field, rank = known[name]
        may_be_empty = field == Field.AGENT  # which says that none was sent
        keys[slot] = hashed, field, rank, ROLES.get(name, PLAIN), may_be_empty
    return keys


def _spellings(name: str) -> list[str]:
    """With a dash for any underscore, or with dots as Elastic's schema has them.

    >>> _spellings("response_status_code")[1::3]
    ['response_status-code', 'response.status_code']
    """
    dashed = product(*("_-" if letter == "_" else letter for letter in name))
    return [*map("".join, dashed), re.sub("_(?!code|agent)", ".", name)]
