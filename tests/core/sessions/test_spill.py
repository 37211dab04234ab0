import weakref
from dataclasses import dataclass

import polars as pl

from profiling.core.sessions import spill


@dataclass
class Result:
    name: str
    data: bytes
    frame: pl.DataFrame


def result(number):
    urls = pl.Series("url", [f"/{number}", "/"] * 100, pl.Categorical)
    return Result(str(number), bytes([number]) * 100, urls.to_frame())


def test_only_the_first_values_stay_in_memory_and_all_come_back(monkeypatch):
    monkeypatch.setattr(spill, "MEMORY_BYTES", 1500)
    with spill.open_spill_file() as kept:
        values = [result(number) for number in range(3)]
        frames = [weakref.ref(value.frame) for value in values]
        fetches = [kept.put(value) for value in values]
        del values
        assert [frame() is not None for frame in frames] == [True, False, False]
        for number, fetch in enumerate(fetches):
            found, wanted = fetch(), result(number)
            assert (found.name, found.data) == (wanted.name, wanted.data)
            assert found.frame.equals(wanted.frame)
