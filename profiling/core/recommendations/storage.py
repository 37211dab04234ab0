"""A recommender as bytes: a NumPy archive of plain arrays, with a JSON header."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any, get_type_hints

from profiling.core.archives import pack, unpack
from profiling.core.profiles import Profile
from profiling.core.recommendations.counting.evidence import Evidence
from profiling.core.recommendations.ranking.ranker import Ranker
from profiling.core.recommendations.recommender import Recommender
from profiling.core.recommendations.settings import VERSION


def dump_recommender(recommender: Recommender) -> bytes:
    header = {"urls": list(recommender.urls), "profiles": list(map(asdict, recommender.profiles))}
    arrays = [*_flatten(recommender.evidence, "evidence"), *_flatten(recommender.ranker, "ranker")]
    return pack(header, dict(arrays), VERSION)


def load_recommender(saved: bytes) -> Recommender:
    header, arrays = unpack(saved, VERSION, "recommender")
    return Recommender(
        header["urls"],
        [Profile(**each) for each in header["profiles"]],
        _rebuild(Evidence, "evidence", arrays),
        _rebuild(Ranker, "ranker", arrays),
    )


def _flatten(part: Any, name: str) -> Iterator[tuple[str, Any]]:
    """The arrays in nested named tuples, by names such as `evidence.pages.opened`."""
    if isinstance(part, tuple):
        for field, value in part._asdict().items():  # type: ignore[attr-defined]
            yield from _flatten(value, f"{name}.{field}")
    else:
        yield name, part


def _rebuild(kind: Any, name: str, arrays: Mapping[str, Any]) -> Any:
    if name in arrays:
        return int(arrays[name]) if kind is int else arrays[name]
    fields = get_type_hints(kind).items()
    return kind._make(_rebuild(each, f"{name}.{field}", arrays) for field, each in fields)
