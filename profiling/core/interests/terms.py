"""The words and folders by which pages are related even if nobody opens them together."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from profiling.core.similarity.folders import folders
from profiling.core.vocabulary import Vocabulary
from profiling.core.words import LISTINGS, phrases_of, stem

QUERY_VALUE = re.compile(r"=[^&]*")
UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{3}")
"""Thai, Lao, Japanese and Chinese put no spaces between words."""


def terms_of(url: str, title: str = "") -> list[str]:
    """A page's words, its folders, and its template: the URL without its query's values.

    >>> terms_of("/plants/?ix=854", "Red maples")
    ['red', 'maple', 'plant', '/plants', '/plants/?ix']
    >>> terms_of("/安装指南")
    ['安装', '装指', '指南']
    """
    terms: list[str] = []
    for phrase in phrases_of(url, title):
        for word in phrase:
            terms += map("".join, pairwise(word)) if UNSPACED.search(word) else [stem(word)]
    terms += (each for each in folders(url) if each.rpartition("/")[2] not in LISTINGS)
    if "=" in url:
        terms.append(QUERY_VALUE.sub("", url))
    return list(dict.fromkeys(terms))


def term_matrix(urls: Sequence[str], titles: Mapping[str, str]) -> tuple[list[str], csr_array]:
    """The terms of some pages, and a pages-by-terms matrix of ones."""
    terms, indices, indptr = Vocabulary(), list[int](), [0]
    for url in urls:
        indices += map(terms.__getitem__, terms_of(url, titles.get(url, "")))
        indptr.append(len(indices))
    cells = np.ones(len(indices)), np.array(indices, np.int32), np.array(indptr, np.int32)
    return terms.words, csr_array(cells, shape=(len(urls), len(terms.words)))
