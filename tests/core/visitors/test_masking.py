from urllib.parse import quote

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from profiling.core.pages.urls import plain_hosts
from profiling.core.visitors.masking import mask_agents, mask_urls

addresses = st.one_of(
    st.ip_addresses(v=4).filter(lambda address: max(address.packed) > 31),
    *(st.ip_addresses(network=block) for block in ("10.0.0.0/8", "2000::/3", "fd00::/8")),
    st.ip_addresses(network="fe80::/64"),
)


@given(
    addresses,
    st.sampled_from(["/whois/{}", "/User:{}/talk", "/ip_{}.html", "/{0},{0}", "/a%20{}", "/[{}]"]),
    st.sampled_from([str, lambda address: address.exploded, lambda address: quote(str(address))]),
)
def test_an_address_in_a_url_is_masked_however_it_is_written(address, url, spell):
    assert mask_urls(pl.Series([url.format(spell(address))]))[0] == url.format("[address]")


@pytest.mark.parametrize(
    "url",
    [
        *("/release/4.8.0.12/", "/app-v12.0.1.40.pdf", "/chrome/141.0.7390.54", "/1.3.6.1.4.1"),
        *("/std::deque", "/XML::Feed::Entry", "/at/2026:03:01:10:00:00", "/2026.03.01.10"),
    ],
)
def test_what_only_looks_like_an_address_stays(url):
    assert mask_urls(pl.Series([url]))[0] == url


def test_an_agent_keeps_its_versions_and_loses_its_addresses():
    agent = pl.Series(["Fetch/141.0.0.0 (rv:1.9.0.5; for 2001:db8::1, ip=192.0.2.1)"])
    assert mask_agents(agent)[0] == "Fetch/141.0.0.0 (rv:1.9.0.5; for *, ip=*)"


def test_a_host_that_is_named_by_its_address_has_no_name():
    hosts = pl.Series(["192.0.2.1", "dsl-192-0-2-1.example.net", "2001:db8::1", "a1.example.com"])
    assert plain_hosts(hosts).to_list() == ["", "", "", "a1.example.com"]


@pytest.mark.parametrize("before", ["Proxy/", "via ", "for=", "(", "X-Forwarded-For:"])
def test_an_address_in_an_agent_is_masked_whatever_stands_before_it(before):
    agent = "Chrome/49.0.26.87 Edg/120.0.0.0 " + before
    assert mask_agents(pl.Series([f"{agent}203.0.113.91"]))[0] == f"{agent}*"
