import gzip
import socket
import ssl
import time
from datetime import UTC, datetime, timedelta
from ipaddress import ip_network

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from profiling.core import outbound
from profiling.core.outbound import Refused, Unanswered, is_permitted
from tests.support.web import LOOPBACK, WebSite


def get(url, body=None, **limits):
    given = {"seconds": 10, "most_bytes": 1000, "allowed": LOOPBACK} | limits
    return outbound.request(url, {}, body, **given)


@pytest.fixture
def no_connections(monkeypatch):
    monkeypatch.setattr(socket, "create_connection", lambda *_: pytest.fail("It connected"))
    monkeypatch.setattr(outbound, "resolve", lambda host: pytest.fail("It resolved"))


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.1", "255.255.255.255", "192.0.0.100", "::", "::1", "fe80::1%lo"),
        *("fd00::1", "fec0::1", "ff0e::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1"),
        "2002:a00:1::",
    ],
)
def test_a_name_that_resolves_to_a_private_address_is_refused(address, no_connections, monkeypatch):
    monkeypatch.setattr(outbound, "resolve", lambda host: [address])
    with pytest.raises(Refused, match=r"shop\.test is on a private network"):
        get("http://shop.test/", allowed=())


def test_public_addresses_and_allowed_networks_are_permitted():
    assert all(map(is_permitted, ["93.184.216.34", "2606:2800::1", "64:ff9b::93.184.216.34"]))
    allowed = [ip_network("10.1.0.0/16")]
    assert [is_permitted(each, allowed) for each in ("10.1.2.3", "10.2.0.1")] == [True, False]


@pytest.mark.parametrize(
    "url",
    ["ftp://a.test", "a.test", "http://", "http://a b/", "http://a.test:x", "http://u:p@a.test"],
)
def test_only_plain_web_addresses_are_taken(url, no_connections):
    with pytest.raises(Refused):
        get(url)


def test_the_checked_address_is_the_one_connected_to(web, monkeypatch):
    answers, connected, connect = [["10.0.0.1", "127.0.0.1"]], [], socket.create_connection

    def only_to_the_server(address, timeout):
        connected.append(address)
        assert address == web.server_address
        return connect(address, timeout)

    monkeypatch.setattr(outbound, "resolve", lambda host: answers.pop())  # a second call fails
    monkeypatch.setattr(socket, "create_connection", only_to_the_server)
    web.answer("/", "Hello")
    assert get(f"http://shop.test:{web.server_port}/").body == b"Hello"
    assert connected == [web.server_address]
    assert web.headers[0]["Host"] == f"shop.test:{web.server_port}"


def test_a_proxy_in_the_environment_is_not_used(web, monkeypatch):
    with WebSite() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        get(f"{web.url}/a")
    assert (web.asked, proxy.asked) == (["/a"], [])


def test_a_body_is_posted_and_a_redirect_is_not_followed(web):
    web.answer("/hook", status=307, Location="/other")
    assert get(f"{web.url}/hook", b"{}").status == 307
    assert (web.asked, web.bodies) == (["/hook"], [b"{}"])


def test_a_body_is_cut_off_at_the_limit_once_decompressed(web):
    web.answer("/plain", b"a" * 100_000)
    web.answer("/packed", gzip.compress(b"a" * 20_000_000), Content_Encoding="gzip")
    assert get(f"{web.url}/plain").body == get(f"{web.url}/packed").body == b"a" * 1000


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_trickle_ends_at_the_deadline(web, start):
    def trickle():
        yield start
        for _ in range(400):
            time.sleep(0.05)
            yield b"a"

    web.answers["/"], began = trickle, time.monotonic()
    with pytest.raises(Unanswered, match=r"took over 0\.3 seconds"):
        get(web.url, seconds=0.3)
    assert time.monotonic() - began < 10


def test_a_slow_resolver_counts_towards_the_deadline(no_connections, monkeypatch):
    monkeypatch.setattr(outbound, "resolve", lambda host: time.sleep(1))
    with pytest.raises(Unanswered, match="took over"):
        get("http://shop.test/", seconds=0.05)


@pytest.mark.parametrize(
    "sent", [b"Hello\r\n", b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nHalf"]
)
def test_a_broken_answer_is_none(web, sent):
    web.answers["/"] = lambda: [sent]
    with pytest.raises(Unanswered, match="sent a broken answer"):
        get(web.url)


def test_a_certificate_must_be_trusted_and_name_the_host(tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day, pem = x509.Name.from_rfc4514_string("CN=shop.test"), timedelta(1), tmp_path / "pem"
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("shop.test")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    encoding, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    secret = key.private_bytes(encoding, form, serialization.NoEncryption())
    pem.write_bytes(certificate.public_bytes(encoding) + secret)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    monkeypatch.setattr(outbound, "resolve", lambda host: ["127.0.0.1"])
    with WebSite(tls) as web:
        web.answer("/", "Hello")
        with pytest.raises(Unanswered, match="cannot be trusted"):
            get(f"https://shop.test:{web.server_port}/")
        monkeypatch.setattr(outbound, "_tls", lambda: ssl.create_default_context(cafile=pem))
        assert get(f"https://shop.test:{web.server_port}/").body == b"Hello"
        with pytest.raises(Unanswered, match="cannot be trusted"):
            get(f"https://other.test:{web.server_port}/")
