"""Saying what a file is, when it is no access log."""

import re

from profiling.core.logs.formats.fields import Field, fields_named, lacking
from profiling.core.logs.formats.tables import DELIMITERS, Table, cells

SIGNATURES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftyp(heic|avif)": (
        "It is a picture, not an access log."
    ),
    rb"%PDF-": "It is a PDF document, not an access log.",
    rb"\xd0\xcf\x11\xe0": "It is an Office document. Save the table as CSV.",
    rb"7z\xbc\xaf|Rar!|\x04\x22\x4d\x18|\x1f\x9d": (
        "It is packed in a way that cannot be opened here. Use gzip, bzip2, xz, zstd, zip or tar."
    ),
    rb"PK\x05\x06": "It is an empty archive.",
    rb"\xff\xfe|\xfe\xff|([ -~]\0){8}|(\0[ -~]){8}": "It is UTF-16 text. Save it as UTF-8.",
}
"""How the file begins."""
TEXTS = {
    r"(?m)^\[\w{3} \w{3} +\d+ [\d:.]+ \d{4}\] \[|\d{4}/\d\d/\d\d [\d:]{8} \[[a-z]+\] |\] PHP \w+": (
        "It is an error log, not an access log. Upload the file that lists every request, often "
        "called access.log."
    ),
    r"(?i)\A\s*<(!doctype|html|\?xml|svg)": "It is a web page or an XML file, not an access log.",
    r"\A\s*(\[\s*\{|\{\s*\n)": "It is one JSON document. A JSON log has one request on each line.",
    r"\A\s*\{": (
        "It holds JSON, but no line has a client, a time and a URL under the usual keys. Paste the "
        "server's log_format in the site's rules."
    ),
    r"[\x01-\x08\x0e-\x1a].*[\x01-\x08\x0e-\x1a]": "It is not text, so it is no access log.",
}
UNKNOWN = (
    "No line is in a known access log format. Paste the server's LogFormat or log_format in the "
    "site's rules (--log-format on the command line) and try again."
)


def foreign_kind(head: bytes) -> str:
    """What a file is that begins like this, if it cannot be a log."""
    return next((why for start, why in SIGNATURES.items() if re.match(start, head, re.DOTALL)), "")


def why_unreadable(lines: list[str], table: Table | None) -> str:
    """Why a file that begins with these lines holds no request."""
    content = [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
    if not any(line.strip() for line in lines):
        return "It is empty."
    if not content or (table and content[-1].strip(" ") == table.heading):
        return "It has headers but no requests."
    if table:
        return _about_rows(table, lines)
    text = "\n".join(content)
    known = (why for pattern, why in TEXTS.items() if re.search(pattern, text))
    return next(known, "") or _about_columns(lines) or UNKNOWN


def first_time(table: Table, lines: list[str]) -> str:
    """Where a table's first time is, and how it is spelled."""
    columns = [i for i, field in enumerate(table.fields) if field in (Field.DATE, Field.TIME)]
    for number, line in enumerate(lines, 1):
        row = cells(line, table.delimiter)
        time = " ".join(row[column] for column in columns if column < len(row))
        if len(row) > 2 and re.search(r"\d", time):
            return f"Line {number} has the time “{time[:40]}”"
    return "It has no row with a time"


def _about_rows(table: Table, lines: list[str]) -> str:
    return (
        f"No row of this table can be read. {first_time(table, lines)}. Each row needs a cell for "
        "every column, with a visitor, a URL, and a time such as 2026-03-01 14:30:00."
    )


def _about_columns(lines: list[str]) -> str:
    for line in lines[:10]:
        for delimiter in " " if line.lower().startswith("#fields:") else DELIMITERS:
            missing = lacking(fields_named(cells(line, delimiter)))
            if delimiter in line and 0 < len(missing) < 3:
                return f"It has no column for the {' or the '.join(missing)}."
    return ""
