"""The folders that a URL lies in."""

import re
from functools import lru_cache

LETTER = re.compile(r"[^\W\d_]")
DEEPEST = 12


@lru_cache(20_000)
def folders(url: str) -> tuple[str, ...]:
    """From the top down. A script is the folder of its queries; a date or a number says nothing.

    >>> folders("/blog/2026/recipes/soup"), folders("/plant.aspx?id=7"), folders("/about/")
    (('/blog', '/blog/2026/recipes'), ('/plant.aspx',), ('/about',))
    """
    path, has_query, _ = url.partition("?")
    steps = (path.rstrip("/").split("/") if has_query else path.split("/")[:-1])[:DEEPEST]
    return tuple("/".join(steps[:end]) for end, step in enumerate(steps, 1) if LETTER.search(step))
