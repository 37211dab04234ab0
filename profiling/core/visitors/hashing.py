"""SipHash-2-4 (Aumasson and Bernstein) for a column: keyed, and the same for ever."""

import numpy as np
import polars as pl

from profiling.core.compiled import inner, kernel

KEY_BYTES = 16
NO_KEY = bytes(KEY_BYTES)
_START = np.frombuffer(b"somepseudorandomlygeneratedbytes", ">u8").astype(np.uint64)


def hash_texts(texts: pl.Series, key: bytes = NO_KEY) -> np.ndarray:
    """One int64 for each text."""
    return hash_bytes(*text_bytes(texts), key)


def text_bytes(texts: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """All their bytes in a row, and each one's length."""
    data = np.frombuffer(texts.str.join("").cast(pl.Binary).item(), np.uint8)
    return data, texts.str.len_bytes().to_numpy().astype(np.int64)


def hash_numbers(numbers: np.ndarray, key: bytes) -> np.ndarray:
    data = np.frombuffer(numbers.astype("<u8").tobytes(), np.uint8)
    return hash_bytes(data, np.full(len(numbers), 8), key)


def hash_bytes(data: np.ndarray, lengths: np.ndarray, key: bytes) -> np.ndarray:
    hashes = np.empty(len(lengths), np.uint64)
    _siphash(data, lengths, _START ^ np.frombuffer(2 * key, "<u8"), hashes)
    return hashes.view(np.int64)


@inner
def _rotate(word: np.uint64, bits: int) -> np.uint64:
    return word << np.uint64(bits) | word >> np.uint64(64 - bits)


@kernel
def _siphash(data: np.ndarray, lengths: np.ndarray, state: np.ndarray, hashes: np.ndarray) -> None:
    start = 0
    for row in range(len(lengths)):
        a, b, c, d = state[0], state[1], state[2], state[3]
        length = lengths[row]
        words = length // 8 + 1
        for step in range(words + 1):  # the step after the last word finishes the hash
            word = np.uint64(length) << np.uint64(56) if step == words - 1 else np.uint64(0)
            for place in range(min(8, length - 8 * step)):
                word |= np.uint64(data[start + 8 * step + place]) << np.uint64(8 * place)
            d ^= word
            if step == words:
                c ^= np.uint64(0xFF)
            for _ in range(4 if step == words else 2):
                a, c = a + b, c + d
                b, d = _rotate(b, 13) ^ a, _rotate(d, 16) ^ c
                a, c = _rotate(a, 32) + d, c + b
                b, d = _rotate(b, 17) ^ c, _rotate(d, 21) ^ a
                c = _rotate(c, 32)
            a ^= word
        hashes[row] = a ^ b ^ c ^ d
        start += length
