import pytest

from tests.support.logs import Log, line

PLAIN = line().decode()
REST = b'[01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 512 "-" "Firefox"'
VISITORS = ["192.0.2.1", "198.51.100.7", "2001:db8::7"]
SERVER = "203.0.113.5"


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
        ("192.0.2.1 10.0.0.1 - -", "", "192.0.2.1"),
        ("127.0.1.1 192.0.2.1 - -", "", "192.0.2.1"),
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
        ('"10.1.1.1, 198.51.100.7"', "10.1.1.1"),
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
        "2026-03-01\t10:00:00\tLHR3\t203.0.113.9\t/\tunknown,%20192.0.2.1\n"
    )
    assert log["client"] == ["192.0.2.1"]


@pytest.mark.parametrize("between", [" ", ":443 ", " 443 "])
@pytest.mark.parametrize("server", [SERVER, "2001:db8::5"])
@pytest.mark.parametrize("visitors", [VISITORS[:1], [*VISITORS, "127.0.0.1"]])
def test_a_virtual_host_that_is_an_address_is_not_the_client(visitors, server, between):
    front = f"[{server}]" if ":" in server and ":" in between else server
    log = Log(b"".join(line(client=front + between + visitor) for visitor in visitors))
    assert (log["client"], set(log["host"])) == (visitors, {server})


@pytest.mark.parametrize("proxy", ["10.0.0.1", "203.0.113.9"])
@pytest.mark.parametrize("ending", [b' "-" "Firefox"\n', b"\n"])
def test_forwarded_addresses_before_a_proxy_are_the_clients(proxy, ending):
    logged = (line(client=f"{visitor} {proxy}").partition(b' "-"')[0] for visitor in VISITORS)
    log = Log(ending.join([*logged, b""]))
    assert (log["client"], set(log["host"])) == (VISITORS, {""})


@pytest.mark.parametrize("tail", ['"{}"', '"-" "{}"'])
def test_an_address_in_the_extra_field_that_names_the_host_is_not_the_client(tail):
    hosts = ["example.com", SERVER, "www.example.com"]
    log = Log("".join(f"{PLAIN.strip()} {tail.format(host)}\n" for host in hosts))
    assert log["client"] == ["192.0.2.1"] * 3
