"""Keyed hashes of an address's surroundings, so that neighbours and ranges outlive the address."""

from collections.abc import Iterable
from ipaddress import ip_network

import numpy as np
import polars as pl

from profiling.core.compiled import kernel
from profiling.core.visitors.hashing import hash_bytes, hash_numbers, hash_texts, text_bytes

NETWORK_BITS = {4: 24, 6: 48}
SUBSCRIBER_BITS = 64  # one home or phone has all the IPv6 addresses that share these
_COLON, _DOT, _ZERO = b":.0"
_IPV6 = 1 << 48  # keeps the numbers of its networks apart from those of IPv4


def hash_clients(clients: pl.Series, key: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A hash of each client, of its address or /64, and of its /24 or /48.

    A client that is no address is its own network.
    """
    data, lengths = text_bytes(clients)
    exact = hash_bytes(data, lengths, key)
    numbers, versions = np.zeros(len(clients), np.uint64), np.zeros(len(clients), np.int8)
    _read_addresses(data, lengths, numbers, versions)
    is_six = versions == 6
    networks = hash_numbers(np.where(is_six, numbers >> 16 | _IPV6, numbers >> 8), key)
    address = exact.copy()
    address[is_six] = hash_numbers(numbers[is_six], key)
    return exact, address.astype(np.int32), np.where(versions > 0, networks, exact)


@kernel
def _read_addresses(
    data: np.ndarray, lengths: np.ndarray, numbers: np.ndarray, versions: np.ndarray
) -> None:
    """An IPv4 address, also at the end of an IPv6 one, or else the first half of that."""
    start = 0
    for row in range(len(lengths)):
        four = six = decimal = hexadecimal = dots = groups = 0
        is_elided, is_decimal, previous = False, True, 0
        for byte in data[start : start + lengths[row]]:
            if byte == _COLON:
                is_elided |= previous == _COLON  # the groups that `::` leaves out are 0
                if groups < 4 and not is_elided:
                    six |= hexadecimal << 16 * (3 - groups)
                groups, decimal, hexadecimal, is_decimal = groups + 1, 0, 0, True
            elif byte == _DOT:
                four, dots, decimal = four << 8 | decimal, dots + 1, 0
            else:
                is_decimal &= _ZERO <= byte <= _ZERO + 9
                decimal = 10 * decimal + (byte & 15)
                hexadecimal = hexadecimal << 4 | (byte & 15) + 9 * (byte >> 6)
            previous = byte
        if dots == 3 and is_decimal:
            numbers[row], versions[row] = four << 8 | decimal, 4
        elif groups >= 2 and not dots:
            numbers[row], versions[row] = six, 6
        start += lengths[row]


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
