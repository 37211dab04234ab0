from ipaddress import ip_address, ip_network

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from profiling.core.visitors.networks import hash_clients, in_ranges

KEY = bytes(range(16))


@given(st.data())
def test_a_range_finds_its_addresses_by_their_hashes_alone(data):
    first = data.draw(st.ip_addresses(v=4) | st.ip_addresses(network="2001:db8::/32"))
    lengths = st.integers(12, 32) if first.version == 4 else st.integers(36, 64) | st.just(128)
    network = ip_network((first, data.draw(lengths)), strict=False)
    flips = st.lists(st.integers(0, first.max_prefixlen - 1 - 30 * (first.version == 6)))
    addresses = [first, *(type(first)(int(first) ^ 1 << bit) for bit in data.draw(flips))]
    hashes = hash_clients(pl.Series([*map(str, addresses), "a.host.example"]), KEY)
    found = in_ranges([str(network)], KEY, *hashes).tolist()
    assert found == [*(ip_address(each) in network for each in addresses), False]
