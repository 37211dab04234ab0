"""Lines that are JSON objects."""

from typing import Any

import numpy as np

from profiling.core.compiled import bare_kernel
from profiling.core.logs.scan.bytes import (
    ANY_CASE,
    CLOSE_BRACE,
    COLON,
    COMMA,
    DASH,
    OPEN_BRACE,
    OPEN_BRACKET,
    QUOTE,
    SPACE,
    byte_at,
    closing_quote,
    next_span,
    one_of,
    part,
    quick_hash,
    shared,
)

KEY = np.dtype(
    [
        ("hash", np.uint64),
        ("field", np.uint8),
        ("rank", np.uint8),
        ("role", np.uint8),
        ("may_be_empty", np.bool_),
        ("may_be_header", np.bool_),
    ],
    align=True,
)
KEY_SEED = np.uint64(0xD6E8FEB86659FD93)
KEY_SLOTS = 4096
"""The size of the hash table of keys."""

# The roles of a key.
PLAIN = 0
NESTING = 1  # the keys of its object count too
HEADERS = 2  # the same, but the client chose them, so only those count that may be headers
INHERITING = 3  # it gives the field of the object that it is in

DEPTH_CHANGE = one_of("{[").astype(np.int64) - one_of("}]")
ENDS_WORD = one_of(" \t\r\n,}")
DASH_RANK = 200
"""A dash says that a key has no value, so any other of the field's names is better."""
FIRST_OF_NULL = ord("n")


@bare_kernel
def key_hash(key: np.ndarray, length: int) -> np.uint64:
    return quick_hash(key, np.int64(0), length, ANY_CASE, KEY_SEED)


@bare_kernel
def scan_objects(
    keys: np.ndarray,
    ranks: np.ndarray,
    data: np.ndarray,
    lines: np.ndarray,
    found: np.ndarray,
    rows: np.ndarray,
) -> int:
    """A `Scanner`. A field gets the value of its best key, whose rank is noted in `ranks`."""
    count = 0
    for row in range(lines.size):
        at, end = next_span(data, lines, row)
        if (
            at < end
            and byte_at(data, at) == OPEN_BRACE
            and _read(keys, ranks, data, at, end, found, count)
        ):
            rows[count] = row
            count += 1
        else:
            for field in range(ranks.size):
                found[field, count].start = found[field, count].end = 0
    return count


@part
def _read(
    keys: np.ndarray,
    ranks: np.ndarray,
    data: np.ndarray,
    at: int,
    end: int,
    found: np.ndarray,
    row: int,
) -> bool:
    depth, at, outer, outer_depth = 1, at + 1, keys[0], 0  # the key of the last object entered
    while at < end and depth > 0:
        if byte_at(data, at) != QUOTE:
            if not ENDS_WORD[byte_at(data, at)]:
                return False
            depth, at = depth - (byte_at(data, at) == CLOSE_BRACE), at + 1
            continue
        close = closing_quote(data, at + 1, end)
        key = keys[_slot(keys, quick_hash(data, at + 1, close, ANY_CASE, KEY_SEED))]
        colon = _skip_spaces(data, close + 1, end)
        at = _skip_spaces(data, colon + 1, end)
        if at >= end or byte_at(data, colon) != COLON:
            return False
        is_inside = depth == outer_depth
        field = outer.field if is_inside and key.role == INHERITING else key.field
        counts = key.may_be_header or not (is_inside and outer.role == HEADERS)
        if byte_at(data, at) == OPEN_BRACE and NESTING <= key.role <= HEADERS:
            start = stop = at
            depth, at, outer, outer_depth = depth + 1, at + 1, key, depth + 1
        else:
            start, stop, at = _value(data, at, end)
        if field and counts and (start < stop or key.may_be_empty):
            _offer(data, start, stop, key.rank, found[field, row], ranks, field)
    return depth == 0 and at + (at < end and byte_at(data, at) == COMMA) == end  # as in an array


@part
def _offer(
    data: np.ndarray, start: int, end: int, rank: int, span: Any, ranks: np.ndarray, field: int
) -> None:
    """Let a value take the place of none, or of one under a worse key."""
    rank = DASH_RANK if end - start == 1 and byte_at(data, start) == DASH else rank
    if span.start == span.end or (start < end and rank < ranks[field]):
        span.start, span.end, ranks[field] = start, end, rank


@part
def _slot(keys: np.ndarray, wanted: np.uint64) -> np.int64:
    """That of a key, or an empty one."""
    slot = np.int64(wanted) & (KEY_SLOTS - 1)
    while keys[slot].hash != wanted and keys[slot].hash:
        slot = (slot + 1) & (KEY_SLOTS - 1)
    return slot


@shared
def _skip_spaces(data: np.ndarray, at: int, end: int) -> int:
    while at < end and byte_at(data, at) <= SPACE:
        at += 1
    return at


@part
def _value(data: np.ndarray, at: int, end: int) -> tuple[int, int, int]:
    """The span of a string, a number or a list's first string, and the position after it all."""
    depth = np.int64(byte_at(data, at) == OPEN_BRACKET)
    start = stop = at = _skip_spaces(data, at + depth, end)
    if at < end and byte_at(data, at) == QUOTE:
        start, stop = at + 1, closing_quote(data, at + 1, end)
        at = stop + 1
    elif not depth and byte_at(data, at) == OPEN_BRACE:
        depth, at = depth + 1, at + 1
    elif not depth:
        while at < end and not ENDS_WORD[byte_at(data, at)]:
            at += 1
        stop = start if byte_at(data, start) == FIRST_OF_NULL else at
    while at < end and depth > 0:
        depth += DEPTH_CHANGE[byte_at(data, at)]
        at = (closing_quote(data, at + 1, end) if byte_at(data, at) == QUOTE else at) + 1
    return start, stop, at
