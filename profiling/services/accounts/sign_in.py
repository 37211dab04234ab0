"""What django-axes remembers of a failed sign-in: enough to count them, and nothing readable."""

from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac


def hidden_address(request: HttpRequest) -> str:
    """A keyed hash of where the request came from, shaped as an address to fit axes' column."""
    return str(IPv6Address(_hashed(_network(_client(request)))[:16]))


def hidden_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """People type their password into this box too."""
    return _hashed(str((credentials or request.POST).get("username"))).hex()


def _client(request: HttpRequest) -> str:
    """The address that our outermost proxy saw. Those before it are the client's own word."""
    forwarded = request.headers.get("X-Forwarded-For")
    hops = [*(forwarded.split(",") if forwarded else ()), request.META.get("REMOTE_ADDR", "")]
    trusted = hops[-1 - settings.WEBMINE_PROXIES :]  # the last hop, and one for each proxy
    return trusted[0].strip()


def _network(client: str) -> str:
    # Some proxies add the client's port, which is new on every connection.
    if client.startswith("[") or client.count(":") == 1:
        client = client.removeprefix("[").partition("]" if "]" in client else ":")[0]
    try:
        address = ip_address(client)
    except ValueError:
        return ""
    if isinstance(address, IPv6Address):  # one subscriber holds a whole /64
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)


def _hashed(text: str) -> bytes:
    return salted_hmac("webmine.sign-in", text, algorithm="sha256").digest()
