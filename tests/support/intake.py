"""Writing small logs, and reading back what was made of them."""

from datetime import UTC, datetime, timedelta
from io import BytesIO
from tempfile import NamedTemporaryFile

from profiling.core.rules import Rules
from profiling.core.sessions.reading import read_logs

START = datetime(2026, 3, 1, 10, tzinfo=UTC)
MINUTE, HOUR, DAY = 60, 3600, 86_400
MIDNIGHT = 14 * HOUR
SITE = "https://example.com"
FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"


def address(who):
    return f"198.18.{who // 256}.{who % 256}"


def line(target="/", at=0, who=1, status=200, method="GET", agent=FIREFOX, referrer="-", host=""):
    """A line of the combined format, `at` seconds after START."""
    time = f"{START + timedelta(seconds=at):%d/%b/%Y:%H:%M:%S %z}"
    request = f'"{method} {target} HTTP/1.1" {status} 512 "{referrer}" "{agent}"'
    return f"{host and f'{host}:443 '}{address(who)} - - [{time}] {request}\n"


def visit(*targets, at=0, pause=30, **fields):
    """Pages opened by following links, with a style sheet for the first."""
    links = ["-", *(f"{SITE}{target}" for target in targets)]
    pages = [line(t, at + pause * n, referrer=links[n], **fields) for n, t in enumerate(targets)]
    return [*pages, line("/site.css", at + 1, referrer=links[1], **fields)]


def crowd(count=250, target=lambda number: "/", at=0, first=1000):
    """Enough people, who load assets, for a verdict on the whole site."""
    visits = (visit(target(n), "/about", at=at + 10 * n, who=first + n) for n in range(count))
    return [each for lines in visits for each in lines]


def stream(lines):
    return BytesIO("".join(lines).encode())


def read(lines, keep_robots=False, **rules):
    with NamedTemporaryFile() as log:
        log.write(stream(lines).getvalue())
        log.flush()
        return read_logs([log.name], Rules(**rules), keep_robots)


def visits(sessions):
    return [sessions.visit(number) for number in range(len(sessions))]


def urls(lines, **rules):
    return read(lines, **rules).page_views()["url"].to_list()
