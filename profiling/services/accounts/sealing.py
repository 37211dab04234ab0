"""Encrypting a short text under a key that the server does not keep."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


def seal(text: str, key: str) -> str:
    return _cipher(key).encrypt(text.encode()).decode()


def unseal(sealed: str, key: str) -> str | None:
    """None if it was changed, or sealed under another key or by another installation."""
    try:
        return _cipher(key).decrypt(sealed.encode()).decode()
    except InvalidToken:
        return None


def _cipher(key: str) -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("webmine.seal", key, algorithm="sha256").digest()))
