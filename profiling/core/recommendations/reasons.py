"""What a recommender answers, and the sentence that explains each page."""

from dataclasses import dataclass

NEXT, LATER, TOGETHER = "next", "later", "together"
FOLDER, PROFILE, POPULAR = "folder", "profile", "popular"
KINDS = (NEXT, LATER, TOGETHER, FOLDER, PROFILE, POPULAR)

_SENTENCES = {
    NEXT: "{count:,} of {total:,} sessions that opened {source} went straight here.",
    LATER: "{count:,} of {total:,} sessions that opened {source} came here later.",
    TOGETHER: "{count:,} of {total:,} sessions that opened {source} opened this too.",
    FOLDER: "{count:,} of {total:,} clicks on from a page in {source} led here.",
    PROFILE: "{count:,} of {total:,} sessions in the profile “{source}” opened this.",
    POPULAR: "Fall-back to a popular page: {count:,} of {total:,} sessions opened it.",
}


@dataclass  # a frozen one takes four times as long to make
class Recommendation:
    """A page to offer, and the clearest count that speaks for it.

    >>> Recommendation("/fees", 0.4, NEXT, "/courses", 12, 40).reason
    '12 of 40 sessions that opened /courses went straight here.'
    """

    url: str
    score: float
    kind: str
    source: str  # the page, folder or profile that was counted; empty for a fall-back
    count: int
    total: int

    @property
    def fallback(self) -> bool:
        return self.kind == POPULAR

    @property
    def reason(self) -> str:
        return _SENTENCES[self.kind].format(count=self.count, total=self.total, source=self.source)


@dataclass(frozen=True)
class Nearest:
    """The profile that a session so far is most like."""

    id: int
    name: str
    similarity: float
