"""Reading the parts of a URL as words, and writing words as a title."""

import re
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
JOINING = {"a", "an", "and", "at", "for", "from", "in", "of", "on", "the", "to", "vs", "with"}
CLAUSE = re.compile(r" (?:for|from|using|with) ")
SHOWN_CODE = 8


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


def sentence(words: list[str]) -> str:
    """The words with a capital at the start, cut short at a word if they are many."""
    title = " ".join(map(_cased, words))
    if len(title) > LONGEST:
        words = title[:LONGEST].rsplit(" ", 1)[0].split()
        while len(words) > 1 and words[-1] in JOINING:
            words.pop()
        title = " ".join(words) + "…"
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
