"""Requests without addresses: all that is needed to build sessions under any rules."""

from collections import Counter
from dataclasses import dataclass, fields, replace
from enum import IntEnum

import numpy as np
import polars as pl

from profiling.core.durations import HOUR_MS
from profiling.core.logs.coded import Coded
from profiling.core.logs.requests import Parsed, Requests
from profiling.core.rules import NO_AGENT
from profiling.core.sessions.hashing import hash_texts
from profiling.core.sessions.receipt import Example
from profiling.core.sessions.stored import Blob, pack
from profiling.core.sessions.summary import Summary

NOT_FROZEN = -1
TEXTS = ("agent", "host", "target", "referrer")


class Method(IntEnum):
    OTHER = 0
    GET = 1
    HEAD = 2
    POST = 3


@dataclass(frozen=True)
class Lines:
    hash: np.ndarray
    time: np.ndarray  # milliseconds
    status: np.ndarray
    method: np.ndarray
    visitor: np.ndarray  # a keyed hash of address and agent; its low half, of the address alone
    address: np.ndarray  # a keyed hash
    frozen: np.ndarray  # the outcome that retention has fixed
    agent: Coded  # empty if the format has none
    host: Coded
    target: Coded
    referrer: Coded

    @classmethod
    def of(cls, requests: Requests, key: bytes) -> "Lines":
        addresses = hash_texts(requests.client.values, key)
        agents = hash_texts(requests.agent.values, key) << 32
        methods = [Method.__members__.get(name, Method.OTHER) for name in requests.method.values]
        method = np.array(methods, np.int8).take(requests.method.codes)
        return cls(
            hash=requests.hash,
            time=requests.time,
            status=requests.status,
            method=method,
            visitor=addresses.take(requests.client.codes) + agents.take(requests.agent.codes),
            address=addresses.astype(np.int32).take(requests.client.codes),
            frozen=np.full(len(requests), NOT_FROZEN, np.int8),
            agent=_mark_unsent(requests.agent, requests.logs_agent),
            host=requests.host,
            # Queries that can name no page are often all different, and would only slow the rest.
            target=_without_queries_in(requests.target, np.flatnonzero(method != Method.GET)),
            referrer=_without_queries(requests.referrer),
        )

    @classmethod
    def unpack(cls, data: Blob) -> "Lines":
        cells = {column.name: column[0] for column in pl.read_ipc_stream(bytes(data))}
        columns: dict = {field.name: cells[field.name].to_numpy() for field in fields(cls)}
        columns |= {name: Coded(columns[name], cells[f"{name}'s text"]) for name in TEXTS}
        return cls(**columns)

    def pack(self) -> bytes:
        """An Arrow stream of one row. Its cells are lists, as codes and texts differ in number."""
        cells = {name: col.codes if name in TEXTS else col for name, col in vars(self).items()}
        cells |= {f"{name}'s text": getattr(self, name).values for name in TEXTS}
        return pack(pl.DataFrame({name: [pl.Series(cell)] for name, cell in cells.items()}))

    def __len__(self) -> int:
        return len(self.time)

    def take(self, rows: np.ndarray) -> "Lines":
        return Lines(**{name: column.take(rows) for name, column in vars(self).items()})

    def only(self, wanted: np.ndarray) -> "Lines":
        """The rows of a mask, without the texts that only the others use."""
        if wanted.all():
            return self
        taken = self.take(np.flatnonzero(wanted))
        texts: dict = {name: _compact(getattr(taken, name)) for name in TEXTS}
        return replace(taken, **texts)


def _mark_unsent(agent: Coded, is_logged: np.ndarray) -> Coded:
    """An empty agent stays empty only where the format has no place for one."""
    unsent = is_logged & agent.fits(agent.values == "")
    return agent.patched(unsent, Coded.repeated(NO_AGENT, len(unsent)))


def _without_queries(urls: Coded) -> Coded:
    return urls.renamed(urls.values.str.splitn("?", 2).struct[0])


def _without_queries_in(urls: Coded, rows: np.ndarray) -> Coded:
    if not len(rows):
        return urls
    cut = _without_queries(_compact(urls.take(rows)))
    codes = urls.codes.copy()
    codes[rows] = len(urls.values) + cut.codes
    return _compact(Coded.merged(codes, pl.concat([urls.values, cut.values])))


def _compact(column: Coded) -> Coded:
    """Without the values that no row has."""
    used = np.zeros(len(column.values), bool)
    used[column.codes] = True
    codes = np.cumsum(used, dtype=np.int32) - 1
    return Coded(codes.take(column.codes), column.values.filter(used))


def summarise(parsed: Parsed, lines: Lines, file: str) -> Summary:
    hours, counts = np.unique(lines.time // HOUR_MS, return_counts=True)
    is_unnamed = lines.agent.fits(lines.agent.values.is_in(["", NO_AGENT]))
    summary = Summary(
        unreadable=len(parsed.unreadable),
        ignored=parsed.ignored,
        without_agent=int(is_unnamed.sum()),
        hours=Counter(dict(zip(hours.tolist(), counts.tolist(), strict=True))),
        formats=Counter(parsed.formats),
        examples=[Example(file, number, text) for number, text in parsed.examples],
    )
    if len(lines):
        clients = parsed.requests.client.codes
        busiest = clients == np.bincount(clients).argmax()
        summary.busiest[int(lines.address[busiest.argmax()])] = int(busiest.sum())
    return summary
