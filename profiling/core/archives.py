"""The stored form of what was learned: a NumPy archive of plain arrays, with a JSON header."""

import io
import json
from collections.abc import Mapping
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.typing import NDArray

from profiling.core.errors import InputError


def pack(header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]], version: int) -> bytes:
    text = json.dumps({**header, "version": version}).encode()
    buffer = io.BytesIO()
    # What np.savez_compressed writes, at a level that it does not offer and several times as fast.
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in {"header": np.frombuffer(text, np.uint8), **arrays}.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def unpack(saved: bytes, version: int, what: str) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    with np.load(io.BytesIO(saved), allow_pickle=False) as archive:
        arrays = dict(archive)
    header = json.loads(arrays.pop("header").tobytes())
    if header["version"] != version:
        raise InputError(f"The {what} was saved in format {header['version']}, not {version}.")
    return header, arrays
