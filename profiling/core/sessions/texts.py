"""Small operations on columns of text."""

import re
from urllib.parse import unquote

import polars as pl

MAX_HOST = 253
_UNSHOWABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\udc80-\udcff]")


def decode(texts: pl.Series) -> pl.Series:
    """Undo percent-encoding once, except for control characters and bytes that are not UTF-8.

    >>> decode(pl.Series(["/h%c3%aatre", "/100%2525", "/a%0ab%ea"])).to_list()
    ['/hêtre', '/100%25', '/a%0Ab%EA']
    """
    rows = texts.str.contains("%", literal=True).arg_true()
    if rows.is_empty():
        return texts
    decoded = [
        _UNSHOWABLE.sub(_encode, unquote(text, errors="surrogateescape"))
        for text in texts.gather(rows)
    ]
    return texts.clone().scatter(rows, pl.Series(decoded).str.normalize("NFC"))


def _encode(found: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode(errors="surrogateescape"))


def plain_hosts(hosts: pl.Series) -> pl.Series:
    """Hosts without `www.`. One named by its address, or a catch-all, says nothing: it is empty."""
    unnamed = r"^(?:.*[0-9]{1,3}(?:[.-][0-9]{1,3}){3}.*|.*:.*|localhost|_|\*)$"
    return (
        hosts.str.head(MAX_HOST)
        .str.to_lowercase()
        .str.replace(r"^www\d?\.", "")
        .str.replace(unnamed, "")
    )
