from base64 import urlsafe_b64decode, urlsafe_b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from profiling.services.accounts.sealing import seal, unseal


@given(st.text(), st.text())
def test_any_text_comes_back_with_its_key(text, key):
    assert unseal(seal(text, key), key) == text


def test_a_text_is_hidden_anew_each_time():
    text = "a secret of some length"
    first, second = (urlsafe_b64decode(seal(text, "key")) for _ in range(2))
    assert text.encode() not in first
    assert first[-len(text) :] != second[-len(text) :]


def test_another_key_or_installation_opens_nothing(settings):
    sealed = seal("secret", "key")
    assert unseal(sealed, "other") is None
    settings.SECRET_KEY = "another installation's"
    assert unseal(sealed, "key") is None


def test_a_change_to_any_byte_is_noticed():
    raw = urlsafe_b64decode(seal("secret", "key"))
    for at in range(len(raw)):
        changed = raw[:at] + bytes([raw[at] ^ 1]) + raw[at + 1 :]
        assert unseal(urlsafe_b64encode(changed).decode(), "key") is None


@pytest.mark.parametrize("text", ["", "a", "é", "AAAA"])
def test_what_was_never_sealed_opens_as_nothing(text):
    assert unseal(text, "key") is None
