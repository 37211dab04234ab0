"""Countries: their ISO 3166 codes, their names, and the small numbers that are stored for them."""

from functools import cache
from importlib.resources import files
from string import ascii_uppercase

import numpy as np
import polars as pl

CODES = ["", *(first + second for first in ascii_uppercase for second in ascii_uppercase)]
"""A country is stored as its place here, which no change of the standard moves. 0 is unknown."""
_NAMES = {  # where the time zone data's are not the usual ones, or lack one
    "GB": "United Kingdom",
    "KP": "North Korea",
    "KR": "South Korea",
    "XK": "Kosovo",
}
_ALIASES = {"uk": "GB", "usa": "US", "united states of america": "US", "czechia": "CZ"}


@cache
def country_names() -> dict[str, str]:
    table = files("tzdata").joinpath("zoneinfo", "iso3166.tab").read_text("utf-8")
    rows = (line.split("\t") for line in table.splitlines() if not line.startswith("#"))
    return {code: name.replace(" & ", " and ") for code, name in rows} | _NAMES


def country_code(text: str) -> str:
    """From a code or an English name. Empty for any other, such as Cloudflare's XX and T1.

    >>> [country_code(text) for text in ("de", "United Kingdom", "XX", "T1", "-")]
    ['DE', 'GB', '', '', '']
    """
    return _codes().get(text.strip().casefold(), "")


@cache
def _codes() -> dict[str, str]:
    names = country_names()
    return {text.casefold(): code for code in names for text in (code, names[code])} | _ALIASES


def country_numbers(texts: list[str]) -> np.ndarray:
    codes = (text and country_code(text) for text in texts)
    numbers = (26 * (ord(c[0]) - ord("A")) + ord(c[1]) - ord("A") + 1 if c else 0 for c in codes)
    return np.fromiter(numbers, np.int16, len(texts))


def codes_of(numbers: pl.Series) -> pl.Series:
    """
    >>> codes_of(pl.Series(country_numbers(["nz", ""]))).to_list()
    ['NZ', '']
    """
    return pl.Series(CODES, dtype=pl.Categorical).gather(numbers)
