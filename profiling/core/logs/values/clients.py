"""Who made each request, and of which host. The client is the first forwarded address, if any."""

import numpy as np

from profiling.core.logs.formats.fields import Field
from profiling.core.logs.formats.format import Found
from profiling.core.logs.scan.addresses import (
    ADDRESS,
    ADDRESS_AND_PORT,
    INVALID,
    are_public,
    first_addresses,
    first_words,
    without_ports,
)
from profiling.core.logs.scan.lines import either, is_logged, lengths
from profiling.core.logs.values.extras import read_extras

SHORTEST_ADDRESS = len("1.1.1.1")


def resolve_clients(found: Found, typed: bool) -> None:
    """Leave in `found` each line's client, which is empty if it names none, and its plain host."""
    data = found.lines.data
    clients, kinds = _peers(found, typed)
    if found.has(Field.FORWARDED):
        clients = either(first_addresses(data, found[Field.FORWARDED]), clients)
    if found.has(Field.TRAILING) and lengths(found[Field.TRAILING]).max() >= SHORTEST_ADDRESS:
        clients = either(_from_trailers(found, clients, kinds), clients)
    if found.has(Field.HOST):
        found[Field.HOST] = _valid_words(data, found[Field.HOST])[0]
    found[Field.CLIENT] = clients


def _peers(found: Found, typed: bool) -> tuple[np.ndarray, np.ndarray]:
    """Who connected, and what kind of word that is. A `typed` visitor can be any text."""
    data, logged = found.lines.data, found[Field.CLIENT]
    if found.has(Field.ENDPOINT):
        logged = either(logged, without_ports(data, found[Field.ENDPOINT]))
    peers, kinds = _valid_words(data, logged)
    others = np.flatnonzero(kinds < ADDRESS_AND_PORT)
    if typed:
        peers[others] = logged[others]
    elif len(others):
        peers[others] = _in_place_of(data, peers[others], logged[others], found[Field.HOST][others])
    return peers, kinds


def _in_place_of(
    data: np.ndarray, names: np.ndarray, logged: np.ndarray, hosts: np.ndarray
) -> np.ndarray:
    """An address for each client that is none, if the line has one."""
    if (names["end"] < logged["end"]).any():  # a list, such as "unknown, 192.0.2.1"
        names = either(first_addresses(data, logged), names)
    hosts, kinds = first_words(data, hosts)  # Apache's own word for the client is "host"
    _empty(hosts, is_logged(logged) | (kinds != ADDRESS))
    return either(hosts, names)


def _from_trailers(found: Found, peers: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    proxied = (kinds < ADDRESS_AND_PORT) | ~are_public(found.lines.data, peers)
    forwarded = read_extras(found, proxied)
    # A format that names the forwarded address has it nowhere else, and balancers log none.
    unwanted = is_logged(found[Field.FORWARDED]) | (is_logged(found[Field.ENDPOINT]) & ~proxied)
    _empty(forwarded, unwanted | (kinds == INVALID))
    return forwarded


def _valid_words(data: np.ndarray, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    words, kinds = first_words(data, spans)
    _empty(words, kinds == INVALID)
    return words, kinds


def _empty(spans: np.ndarray, unwanted: np.ndarray) -> None:
    spans.view(np.int64)[unwanted] = 0
