"""Reading the parts of a URL as words, and writing words as a title."""

import re
from collections.abc import Sequence
from functools import lru_cache

LONGEST = 40
WORD_BREAK = re.compile(
    r"""
    [\s_+~=&.:]+
    | (?<!\d)-+ | -+(?!\d)                  # but not within 4-5 or 2026-03-01
    | (?<=[A-Za-z][a-z])(?=[A-Z][a-z])      # WhatsNew, but not iPhone
    | (?<=[A-Z]{2})(?=[A-Z][a-z]{2})        # PDFViewer, but not PDFs
    | (?<=[A-Za-z][a-z]{3})(?=\d+(?![a-z\d]))  # Chapter6, but not mp3
    """,
    re.VERBOSE,
)
UUID = re.compile(r"([0-9a-f]{8})(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
CODE = re.compile(r"[a-z]{0,2}\d{7,}|(?=.*\d)[0-9a-f]{8,}", re.IGNORECASE)
ACRONYM = re.compile(r"[b-df-hj-np-tv-xz]{3,5}|\d[dk]", re.IGNORECASE)  # no vowel; 3d, 4k
# Not the calendar module's, which follow the locale.
MONTHS = {
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
}
_STOP_WORDS = """
    a an and are as at be by can do for from how i in into is my of on or our that the this to
    using vs was we what when where which who why will with you your
    am auf aus bei das dem den der des die ein eine für fuer im ist mit und vom von wie zu zum zur
    au aux avec dans de du en et la le les pour sur un une
    con del el las los para por una y da di dos em il per che een het met van voor
    в для и из как на о по с
"""
STOP_WORDS = set(_STOP_WORDS.split())
"""Of English, German, French, Spanish, Portuguese, Italian, Dutch and Russian."""
CLAUSE = re.compile(r" (?:for|from|using|with) ")
SHOWN_CODE, MOST_WORDS = 8, 30


@lru_cache(20_000)
def words_of(slug: str) -> list[str]:
    """A long code is dropped from among words, and cut short where it stands alone.

    >>> words_of("BlueShirt-p20480771"), words_of("9f86d081884c7d65")
    (['Blue', 'Shirt'], ['9f86d081'])
    """
    words = [word for word in WORD_BREAK.split(UUID.sub(r"\1", slug)) if word]
    plain = [word for word in words if not is_code(word)]
    if len(plain) > 1:
        return plain
    return [word[:SHOWN_CODE] if is_code(word) and not word.isdigit() else word for word in words]


def is_code(word: str) -> bool:
    return bool(CODE.fullmatch(word))


def sentence(words: Sequence[str]) -> str:
    """The words with a capital at the start, `shortened` if they are many."""
    return shortened(" ".join(map(_cased, words)))


def shortened(title: str, longest: int = LONGEST) -> str:
    """With a capital. Of a long title, the run of whole clauses that has most content words.

    >>> shortened("how to integrate Spring and Backbone in a single page application")
    'Integrate Spring and Backbone'
    """
    if len(title) > longest:
        words = title.split()[:MOST_WORDS]
        content = [word.lower() not in STOP_WORDS and any(map(str.isalnum, word)) for word in words]
        worded = [kept and word[0].isalpha() for kept, word in zip(content, words, strict=True)]
        starts = [n for n in range(len(words)) if worded[n] and not (n and content[n - 1])]
        spans = [
            (end == len(words) or not content[end] or words[end - 1][-1] in ":,", start, end)
            for start in starts
            for end in range(start + 1, len(words) + 1)
            if content[end - 1] and len(" ".join(words[start:end])) <= longest
        ]

        def merit(span: tuple[bool, int, int]) -> float:
            """A title names its subject early, so each content word passed over counts against."""
            is_whole, start, end = span
            return sum(worded[start:end]) + 2 * is_whole - sum(worded[:start]) / 2

        _, start, end = max(spans, key=merit, default=(False, 0, len(words)))
        title = " ".join(words[start:end])[:longest].rstrip(":,")
    return title[:1].upper() + title[1:]


def brief(title: str) -> str:
    """A long title up to its first clause, to stand beside other words.

    >>> brief("Night rides for complete beginners"), brief("Rides for kids")
    ('Night rides', 'Rides for kids')
    """
    start = CLAUSE.split(title)[0]
    return start if len(title) > LONGEST / 2 and " " in start else title


def listed(titles: list[str]) -> str:
    """Several titles as one. Two that differ only in their last word say the rest once.

    >>> listed(["Fees", "Grants", "Loans"]), listed(["Item 4", "Item 7"])
    ('Fees, Grants and Loans', 'Item 4 and 7')
    """
    if len(titles) < 2:
        return "".join(titles)
    *others, last = map(brief, titles)
    start, _, ending = last.rpartition(" ")
    if start and [other.rpartition(" ")[0] for other in others] == [start]:
        last = ending
    if any(" and " in title for title in (*others, last)):
        return " + ".join([*others, last])
    return f"{', '.join(others)} and {last}"


def uncapitalised(word: str) -> str:
    """Acronyms and months keep their capitals."""
    return word.lower() if word.istitle() and word.lower() not in MONTHS else word


def _cased(word: str) -> str:
    return word.upper() if ACRONYM.fullmatch(word) else uncapitalised(word)
