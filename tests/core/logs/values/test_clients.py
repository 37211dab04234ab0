import pytest

from tests.support.logs import Log, line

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
