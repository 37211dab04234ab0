"""Pictures for the sites, made here so that the repository holds none."""

import struct
import zlib
from collections.abc import Iterable
from pathlib import Path
from random import Random

WIDTH, HEIGHT = 480, 270


def write_pictures(folder: Path, names: Iterable[str]) -> None:
    """PNGs of coloured stripes."""
    for name in names:
        random = Random(name)
        rows = b"".join(b"\0" + random.randbytes(3) * WIDTH for _ in range(HEIGHT))
        header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0)
        chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
        body = b"".join(
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
            for chunk in chunks
        )
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"\x89PNG\r\n\x1a\n" + body)
