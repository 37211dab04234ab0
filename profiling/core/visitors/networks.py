"""Keyed hashes of an address's surroundings, so that neighbours and ranges outlive the address."""

from collections.abc import Iterable
from ipaddress import ip_network

import numpy as np
import polars as pl

from profiling.core.visitors.hashing import hash_numbers, hash_texts

NETWORK_BITS = {4: 24, 6: 48}
SUBSCRIBER_BITS = 64  # one home or phone has all the IPv6 addresses that share these
_IPV6 = 1 << 48  # keeps the numbers of its networks apart from those of IPv4


def hash_clients(clients: pl.Series, key: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A hash of each client, of its address or /64, and of its /24 or /48.

    A client that is no address is its own network.
    """
    exact = hash_texts(clients, key)
    address, network = exact.copy(), exact.copy()
    plain = clients.str.strip_prefix("::ffff:")
    is_six = plain.str.contains(":", literal=True)
    rows, numbers = _numbers(plain, ~is_six, ".", 10)
    network[rows] = hash_numbers(numbers >> 8, key)
    rows, numbers = _numbers(plain, is_six, ":", 16)
    address[rows] = hash_numbers(numbers, key)
    network[rows] = hash_numbers(numbers >> 16 | _IPV6, key)
    return exact, address.astype(np.int32), network


def _numbers(
    clients: pl.Series, wanted: pl.Series, separator: str, base: int
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that are addresses, and their first four groups as one number."""
    rows = wanted.arg_true().to_numpy()
    groups = clients.gather(rows).str.splitn(separator, 5).struct.unnest()[:, :4]
    parsed = groups.select(pl.all().str.to_integer(base=base, strict=False).fill_null(-1))
    numbers, is_whole = np.zeros(len(rows), np.uint64), np.ones(len(rows), bool)
    for group in (column.to_numpy() for column in parsed):
        is_whole &= group >= 0  # the groups that `::` leaves out are 0
        numbers = numbers << (8 if base == 10 else 16) | (group * is_whole).astype(np.uint64)
    is_address = is_whole if base == 10 else parsed.to_series().to_numpy() >= 0
    return rows[is_address], numbers[is_address]


def in_ranges(
    ranges: Iterable[str], key: bytes, exact: np.ndarray, address: np.ndarray, network: np.ndarray
) -> np.ndarray:
    """Which of the hashed clients lie in any of the ranges. Only `exact`'s low half is used."""
    found, whole_networks = np.zeros(len(address), bool), [np.zeros(0, np.int64)]
    for each in map(ip_network, ranges):
        first, bits = int(each.network_address), NETWORK_BITS[each.version]
        number = first >> (each.max_prefixlen - bits) | _IPV6 * (each.version == 6)
        networks = _hash_run(number, bits - each.prefixlen, key)
        if each.prefixlen <= bits:
            whole_networks.append(networks)
            continue
        rows = np.flatnonzero(network == networks[0])
        if each.version == 6 and each.prefixlen <= SUBSCRIBER_BITS:
            own, members = address, _hash_run(first >> 64, SUBSCRIBER_BITS - each.prefixlen, key)
        else:
            own, members = exact, hash_texts(pl.Series([str(member) for member in each]), key)
        found[rows] |= np.isin(own[rows].astype(np.int32), members.astype(np.int32))
    return found | pl.Series(network).is_in(np.concatenate(whole_networks)).to_numpy()


def _hash_run(first: int, free_bits: int, key: bytes) -> np.ndarray:
    return hash_numbers(np.arange(1 << max(free_bits, 0), dtype=np.uint64) + np.uint64(first), key)
