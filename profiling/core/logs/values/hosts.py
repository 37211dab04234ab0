"""Telling a server's own address from a visitor's, where a line does not say which it holds."""

import re
from collections import Counter

import numpy as np

from profiling.core.logs.formats.fields import Field
from profiling.core.logs.formats.format import Found
from profiling.core.logs.scan.addresses import ADDRESS, INVALID, NAME, are_public, first_words
from profiling.core.logs.scan.bytes import COMMA
from profiling.core.logs.scan.lines import texts_at
from profiling.core.logs.scan.texts import number_values

MOST_SERVERS = 32
SAMPLE = 32
NO_PLACE = -1
TRAILING_FIELD = re.compile(rb'(?:[^ "=]+=)?"[^"]*"|(?:, |[^ ])+')
HOST_NAME = re.compile(rb'"?(?:[\w-]+\.)+[a-zA-Z]{2,}(?::\d+)?"?')


def name_a_host(found: Found) -> np.ndarray:
    """Whether a host stands where the format has one."""
    return _are_valid(found, Field.HOST)


def begin_with_address(found: Found) -> np.ndarray:
    """For the lines that do not `begin_with_host`."""
    return _are_valid(found, Field.FORWARDED) & _are_valid(found, Field.CLIENT)


def _are_valid(found: Found, field: Field) -> np.ndarray:
    return first_words(found.lines.data, found[field])[1] != INVALID


def begin_with_host(found: Found) -> np.ndarray:
    """Whether what stands before the client is a virtual host, and not a forwarded address."""
    data = found.lines.data
    fronts, kinds = first_words(data, found[Field.HOST])
    listed = data.take(fronts["end"], mode="clip") == COMMA
    is_host = (kinds != INVALID) & ~listed
    doubted = np.flatnonzero(is_host & (kinds == ADDRESS))
    if len(doubted):
        is_host[doubted] = _are_servers(data, fronts[doubted], found[Field.CLIENT][doubted])
    return is_host


def _are_servers(data: np.ndarray, fronts: np.ndarray, clients: np.ndarray) -> np.ndarray:
    """A local address is a server's, and one before a local client was forwarded by that proxy.

    Where both are public, numbers tell: servers and proxies have few addresses, visitors many.
    """
    clients, kinds = first_words(data, clients)
    public = are_public(data, fronts)
    both_public = public & ((kinds == NAME) | are_public(data, clients))
    codes = number_values(data, fronts)[0]
    candidates = np.unique(codes[both_public])
    visitors = len(number_values(data, clients[both_public])[1])
    return ~public | (np.isin(codes, candidates) & (len(candidates) <= min(visitors, MOST_SERVERS)))


def trailing_host_place(data: np.ndarray, trailers: np.ndarray) -> int:
    """Which extra field mostly holds a host's name. An address in it is the server's own."""
    sample = texts_at(data, trailers[:: len(trailers) // SAMPLE + 1])
    places = Counter(
        place
        for trailer in sample
        for place, value in enumerate(TRAILING_FIELD.findall(trailer))
        if HOST_NAME.fullmatch(value)
    )
    return next((place for place, count in places.items() if 2 * count >= len(sample)), NO_PLACE)
