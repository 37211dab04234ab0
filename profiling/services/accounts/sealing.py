"""Encrypting a short text under a key that the server does not keep.

The standard library has no cipher, so this is SHAKE-256 as a key stream, and then an HMAC.
"""

import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode
from hashlib import shake_256
from hmac import compare_digest

from django.utils.crypto import salted_hmac

NONCE_BYTES = 16
TAG_BYTES = 32


def seal(text: str, key: str) -> str:
    nonce = secrets.token_bytes(NONCE_BYTES)
    body = nonce + _xor_stream(text.encode(), key, nonce)
    return urlsafe_b64encode(_tag(body, key) + body).decode()


def unseal(sealed: str, key: str) -> str | None:
    """None if it was changed, or sealed under another key or by another installation."""
    try:
        raw = urlsafe_b64decode(sealed)
    except ValueError:
        return None
    tag, body = raw[:TAG_BYTES], raw[TAG_BYTES:]
    if not compare_digest(tag, _tag(body, key)):
        return None
    return _xor_stream(body[NONCE_BYTES:], key, body[:NONCE_BYTES]).decode()


def _xor_stream(data: bytes, key: str, nonce: bytes) -> bytes:
    stream = shake_256(_derived("stream", key, nonce)).digest(len(data))
    return bytes(a ^ b for a, b in zip(data, stream, strict=True))


def _tag(body: bytes, key: str) -> bytes:
    return _derived("tag", key, body)


def _derived(purpose: str, key: str, data: bytes) -> bytes:
    return salted_hmac(f"webmine.seal.{purpose}.{key}", data, algorithm="sha256").digest()
