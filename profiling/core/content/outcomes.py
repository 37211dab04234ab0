"""What can come of fetching a page."""

from enum import StrEnum


class Outcome(StrEnum):
    READ = "read"
    SIGN_IN = "sign_in"
    DISALLOWED = "disallowed"
    NOT_HTML = "not_html"
    REDIRECTED = "redirected"
    ELSEWHERE = "elsewhere"
    ERROR = "error"
    FAILED = "failed"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Outcome.READ: "Read",
    Outcome.SIGN_IN: "Behind a sign-in",
    Outcome.DISALLOWED: "Disallowed by robots.txt",
    Outcome.NOT_HTML: "Not HTML",
    Outcome.REDIRECTED: "Redirects to no page of its own",
    Outcome.ELSEWHERE: "Redirects to another host",
    Outcome.ERROR: "Missing or forbidden",
    Outcome.FAILED: "No answer, or a server error",
}
