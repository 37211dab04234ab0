import json
import random

import pytest

from tests.support.logs import Log, line

REAL, FAKE, PROXY = "192.0.2.1", "198.51.100.7", "203.0.113.9"
LOCAL, EDGE = "10.0.0.1", "172.70.42.240"
PLAIN = line().decode()
REST = b'[01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 512 "-" "Firefox"'


@pytest.mark.parametrize(
    ("head", "tail", "client"),
    [
        ("192.0.2.1:50211 - -", "", "192.0.2.1"),
        ("[2001:DB8::1]:443 - -", "", "2001:db8::1"),
        ("::ffff:192.0.2.1 - -", "", "192.0.2.1"),
        ("fe80::1%eth0 - -", "", "fe80::1"),
        ("Desk-3.example.org - jo smith", "", "desk-3.example.org"),
        ("access.log.1:192.0.2.1 - -", "", "192.0.2.1"),
        ("192.0.2.1, 198.51.100.7 - -", "", "192.0.2.1"),
        ("192.0.2.1,198.51.100.7 - -", "", "192.0.2.1"),
        ("unknown, 192.0.2.1 - -", "", "192.0.2.1"),
        ("${junk}, 192.0.2.1 - -", "", "192.0.2.1"),
        ("192.0.2.1 10.0.0.1 - -", "", "192.0.2.1"),
        ("192.0.2.1 203.0.113.9 - -", "", "192.0.2.1"),
        ("203.0.113.9 - -", ' "192.0.2.1, 198.51.100.7"', "192.0.2.1"),
        ("10.0.0.1 - -", ' "192.168.1.5"', "192.168.1.5"),
        ("10.0.0.1 - -", ' "192.0.2.1:4711"', "192.0.2.1"),
        ("10.0.0.1 - -", ' rt=0.02 xff="192.0.2.1"', "192.0.2.1"),
        ("192.0.2.1 - -", ' "-"', "192.0.2.1"),
        ("192.0.2.1 - -", ' "10.0.0.7"', "192.0.2.1"),
        ("10.0.0.1 - -", ' "10.0.0.7:8080" 203.0.113.9:443', "10.0.0.1"),
    ],
)
def test_the_client_is_the_first_forwarded_address_without_its_port(head, tail, client):
    assert Log(f"{head} {REST.decode()}{tail}\n")["client"] == [client]


@pytest.mark.parametrize(
    ("tail", "client"),
    [
        ('"unknown, 198.51.100.7"', "198.51.100.7"),
        ('"198.51.100.7:50211"', "198.51.100.7"),
        ('"[2001:db8::7]:50211, 10.0.0.1"', "2001:db8::7"),
        ('"::ffff:198.51.100.7"', "198.51.100.7"),
        ('"10.1.1.1, 198.51.100.7"', "198.51.100.7"),
        ('"999.1.1.1, 224.0.0.1, 198.51.100.7"', "198.51.100.7"),
        ('"for=198.51.100.7;proto=https"', "198.51.100.7"),
        ("198.51.100.7, 10.0.0.1", "198.51.100.7"),
        ('0.003 "198.51.100.7"', "198.51.100.7"),
        ('ua="203.0.113.9:80" x_forwarded_for="198.51.100.7"', "198.51.100.7"),
        ('"198.51.100.7:8080"', "192.0.2.1"),
        ('7 "shop@docker" "http://198.51.100.7" 2ms', "192.0.2.1"),
        ("upstream=198.51.100.7", "192.0.2.1"),
        ("upstream_real=198.51.100.7 client_port=4711", "192.0.2.1"),
        ("0.003 198.51.100.7", "192.0.2.1"),
    ],
)
def test_behind_a_public_proxy_a_forwarded_address_is_told_from_a_back_end(tail, client):
    assert Log(f"{PLAIN.strip()} {tail}\n")["client"] == [client]


def test_cloudfront_encodes_the_spaces_in_a_forwarded_list():
    log = Log(
        "#Fields: date time x-edge-location c-ip cs-uri-stem x-forwarded-for\n"
        f"2026-03-01\t10:00:00\tLHR3\t{EDGE}\t/\tunknown,%20{FAKE},%20{REAL}\n"
    )
    assert log["client"] == [REAL]


def entry(**keys):
    return json.dumps({"ts": 1772359200, "uri": "/"} | keys) + "\n"


def caddy(remote, client, **headers):
    headers = {name.replace("_", "-"): [value] for name, value in headers.items()}
    return entry(request={"remote_ip": remote, "client_ip": client, "headers": headers})


def extras(peer, text):
    return f"{line(client=peer).decode().strip()} {text}\n"


def row(heading, *cells, delimiter=" "):
    mark = "#Fields: " if delimiter == " " else ""
    lines = (f"date time cs-uri-stem {heading}", f"2026-03-01 10:00:00 / {' '.join(cells)}")
    return mark + "".join(text.replace(" ", delimiter) + "\n" for text in lines)


FORGED = f"{FAKE},{REAL}"
BEHIND_PROXIES = {
    "Caddy's verdict": caddy(LOCAL, REAL, X_Forwarded_For=FORGED, Cf_Connecting_Ip=FAKE),
    "Caddy, direct": caddy(REAL, REAL, X_Forwarded_For=FAKE, True_Client_Ip=FAKE),
    "Caddy trusts no local proxy": caddy(LOCAL, LOCAL, X_Forwarded_For=REAL),
    "Caddy trusts no edge": caddy(EDGE, EDGE, X_Forwarded_For=FORGED),
    "Caddy believes the first entry": caddy(EDGE, FAKE, X_Forwarded_For=FORGED),
    "Caddy's empty verdict": caddy(REAL, ""),
    "Cloudflare": entry(ClientIP=REAL, RequestHeaders={"x-forwarded-for": FAKE}),
    "Envoy": entry(downstream_remote_address=f"{REAL}:4711", x_forwarded_for=FORGED),
    "Traefik": entry(ClientAddr=f"{EDGE}:4711", ClientHost=f"{FAKE}, {REAL}"),
    "Traefik's headers": entry(
        ClientAddr=f"{LOCAL}:4711", ClientHost=FORGED, **{"request_Cf-Connecting-Ip": REAL}
    ),
    "CloudFront": row("x-edge-location c-ip x-forwarded-for", "LHR3", REAL, FAKE),
    "CloudFront's CSV": row("x-edge-location c-ip xff", "LHR3", REAL, FAKE, delimiter=","),
    "CloudFront's JSON": json.dumps(
        {"timestamp": 1772359200, "cs-uri-stem": "/", "c-ip": REAL, "x-forwarded-for": FAKE}
    ),
    "IIS's c-ip is no verdict": row("c-ip X-Forwarded-For", PROXY, REAL),
    "a dash": row("c-ip xff cs(CF-Connecting-IP) True-Client-IP", PROXY, FORGED, "-", REAL),
    "only dashes": row("c-ip xff CF-Connecting-IP X-Real-IP", REAL, "-", "-", "-"),
    "junk": entry(remote_addr=LOCAL, cf_connecting_ip="unknown", xff=REAL),
    "PROXY protocol": entry(remote_addr=LOCAL, proxy_protocol_addr=REAL, xff=FAKE),
    "X-Real-IP": entry(remote_addr=LOCAL, http_x_real_ip=REAL, xff=FORGED),
    "X-Real-IP is a local proxy": entry(remote_addr=LOCAL, http_x_real_ip=LOCAL, xff=REAL),
    "X-Real-IP is an edge": entry(remote_addr=LOCAL, x_real_ip=EDGE, xff=f"{FORGED},{EDGE}"),
    "X-Real-IP through an edge": entry(remote_addr=EDGE, x_real_ip=FAKE, xff=REAL),
    "extra fields": extras(PROXY, f'xff="{FORGED}" cf_connecting_ip={REAL}'),
    "an edge connected": extras(EDGE, f'"{FAKE}, {REAL}"'),
    "an IPv6 edge connected": extras("2a06:98c1:3120::3", f'"{FAKE}, {REAL}"'),
    "an edge in the client's place": line(client=f"{FAKE}, {REAL}, {EDGE}"),
    "a private entry": entry(remote_addr=REAL, xff="192.168.1.5"),
}


@pytest.mark.parametrize("case", BEHIND_PROXIES)
def test_the_client_is_the_one_that_the_most_trusted_source_names(case):
    assert Log(BEHIND_PROXIES[case])["client"] == [REAL]


def test_a_pasted_format_may_name_several_sources():
    log_format = '%h %t "%r" "%{X-Forwarded-For}i" %{CF-Connecting-IP}i'
    start = f'{PROXY} [01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1"'
    log = Log(f'{start} "{FORGED}" {REAL}\n{start} "{REAL}" -\n{start} "-" -\n', "UTC", log_format)
    assert log["client"] == [REAL, REAL, PROXY]


@pytest.mark.parametrize("key", ["xff", "x_real_ip", "client_ip"])
def test_an_intranets_clients_are_private(key):
    assert Log(entry(remote_addr=LOCAL, **{key: "192.168.1.5"}))["client"] == ["192.168.1.5"]


def test_a_named_visitor_beats_the_address_that_connected():
    assert Log(entry(visitor="ann", remote_ip=REAL))["client"] == ["ann"]


def test_a_tables_visitor_may_have_an_address_in_its_name():
    log = Log("visitor,time,url\nAnn at 192.0.2.1,2026-03-01 10:00:00,/\n")
    assert log["client"] == ["Ann at 192.0.2.1"]


def through(proxies, *chain):
    """A line of nginx's default format."""
    *forwarded, peer = *chain, *proxies
    return extras(peer, f'"{", ".join(forwarded) or "-"}"')


def addresses(count, seed=0):
    numbers = random.Random(seed).sample(range(2**16), count)
    return [f"198.18.{number >> 8}.{number & 255}" for number in numbers]


@pytest.mark.parametrize("proxies", [[], [LOCAL], [PROXY], [EDGE], [PROXY, LOCAL]])
@pytest.mark.parametrize("seed", range(3))
def test_a_client_that_invents_an_address_for_each_request_is_one_visitor(proxies, seed):
    people = [(each,) for each in addresses(5, seed) * 2]
    chains = people + [(fake, REAL) for fake in addresses(30, seed + 10)]
    random.Random(seed).shuffle(chains)
    log = Log("".join(through(proxies, *chain) for chain in chains))
    assert log["client"] == [chain[-1] for chain in chains]


@pytest.mark.parametrize(("requests_each", "direct"), [(1, 0), (2, 20)])
def test_a_real_proxy_keeps_its_visitors(requests_each, direct):
    people, others = addresses(30) * requests_each, addresses(direct, seed=1)
    logged = [through([PROXY], each) for each in people] + [through([], each) for each in others]
    assert Log("".join(logged))["client"] == people + others


def test_a_line_with_a_verdict_is_read_alike_alone_and_among_others():
    people = addresses(30)
    logged = [caddy(PROXY, each, X_Forwarded_For=each) for each in people]
    logged += [caddy(each, each) for each in people]
    assert Log("".join(logged))["client"] == people * 2


@pytest.mark.parametrize("cut", [b"never", b' "-"'], ids=["combined", "common"])
def test_of_two_public_addresses_the_one_that_varies_is_the_client(cut):
    def read(*heads):
        logged = [line(client=head).strip().partition(cut)[0] + b"\n" for head in heads]
        return Log(b"".join(logged)).frame["client", "host"].rows()

    people = addresses(2)
    assert read(*(f"{each} {PROXY}" for each in people)) == [(each, "") for each in people]
    people += ["127.0.0.1", "desk-3.example.org"]
    assert read(*(f"{PROXY} {each}" for each in people)) == [(each, PROXY) for each in people]


@pytest.mark.parametrize("proxies", [(LOCAL, "10.0.0.2"), (EDGE, "162.158.0.1")])
def test_one_visitor_through_several_known_proxies_is_no_server(proxies):
    assert Log(b"".join(line(client=f"{REAL} {each}") for each in proxies))["client"] == [REAL] * 2


def test_visitors_are_no_servers_though_a_cdn_has_more_edges():
    people, edges = addresses(3), addresses(8, seed=1)
    logged = [line(client=f"{each} {edge}", agent=each) for each in people for edge in edges]
    assert Log(b"".join(logged))["client"] == [each for each in people for _ in edges]


@pytest.mark.parametrize(
    ("front", "host"),
    [
        ("10.0.0.7", "10.0.0.7"),
        ("203.0.113.5:443", "203.0.113.5"),
        ("203.0.113.5 443", "203.0.113.5"),
        ("[2001:db8::5]:443", "2001:db8::5"),
        ("2001:db8::5 443", "2001:db8::5"),
    ],
)
def test_a_virtual_host_may_be_an_address_that_is_private_or_has_a_port(front, host):
    log = Log(line(client=f"{front} 192.0.2.1"))
    assert log.frame["client", "host"].rows() == [("192.0.2.1", host)]


@pytest.mark.parametrize(
    ("second", "client"), [("192.0.2.1", "192.0.2.1"), ("10.0.0.1", "203.0.113.5")]
)
def test_a_common_line_begins_with_its_host_unless_a_local_proxy_connected(second, client):
    assert Log(line(client=f"203.0.113.5 {second}").partition(b' "-"')[0])["client"] == [client]


def test_a_pasted_format_says_that_a_public_address_is_the_virtual_host():
    log = Log(line(client="203.0.113.5 192.0.2.1"), log_format='%v %h %l %u %t "%r" %>s %b')
    assert log.frame["client", "host"].rows() == [("192.0.2.1", "203.0.113.5")]
