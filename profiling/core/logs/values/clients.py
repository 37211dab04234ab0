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
from profiling.core.logs.scan.lines import is_logged, lengths
from profiling.core.logs.scan.trailers import read_trailers

SHORTEST_ADDRESS = len("1.1.1.1")


def clients_and_hosts(found: Found, typed: bool) -> tuple[np.ndarray, np.ndarray]:
    """Their spans. That of a client is empty if the line names none."""
    data, hosts = found.lines.data, found[Field.HOST]
    clients, kinds = _peers(found, typed)
    if found.has(Field.FORWARDED):
        clients = _either(first_addresses(data, found[Field.FORWARDED]), clients)
    if lengths(found[Field.TRAILING]).max() >= SHORTEST_ADDRESS:
        forwarded, named_hosts = _from_trailers(found, clients, kinds)
        clients, hosts = _either(forwarded, clients), _either(hosts, named_hosts)
    return clients, _valid_words(data, hosts)[0] if is_logged(hosts).any() else hosts


def _peers(found: Found, typed: bool) -> tuple[np.ndarray, np.ndarray]:
    """Who connected, and what kind of word that is. A `typed` visitor can be any text."""
    data, logged = found.lines.data, found[Field.CLIENT]
    if found.has(Field.ENDPOINT):
        logged = _either(logged, without_ports(data, found[Field.ENDPOINT]))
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
        names = _either(first_addresses(data, logged), names)
    hosts, kinds = first_words(data, hosts)  # Apache's own word for the client is "host"
    _empty(hosts, is_logged(logged) | (kinds != ADDRESS))
    return _either(hosts, names)


def _from_trailers(found: Found, peers: np.ndarray, kinds: np.ndarray) -> tuple[np.ndarray, ...]:
    data, trailers = found.lines.data, found[Field.TRAILING]
    proxied = (kinds < ADDRESS_AND_PORT) | ~are_public(data, peers)
    forwarded, hosts = read_trailers(data, trailers, proxied)
    # A format that names the forwarded address has it nowhere else, and balancers log none.
    unwanted = is_logged(found[Field.FORWARDED]) | (is_logged(found[Field.ENDPOINT]) & ~proxied)
    _empty(forwarded, unwanted | (kinds == INVALID))
    return forwarded, hosts


def _valid_words(data: np.ndarray, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    words, kinds = first_words(data, spans)
    _empty(words, kinds == INVALID)
    return words, kinds


def _empty(spans: np.ndarray, unwanted: np.ndarray) -> None:
    spans.view(np.int64)[unwanted] = 0


def _either(spans: np.ndarray, fallbacks: np.ndarray) -> np.ndarray:
    chosen = np.where(lengths(spans) > 0, spans.view(np.int64), fallbacks.view(np.int64))
    return chosen.view(spans.dtype)
