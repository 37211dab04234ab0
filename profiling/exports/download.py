from collections.abc import Iterable, Sequence
from itertools import chain

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from profiling.exports.csv import Rows, csv_chunks

BYTE_ORDER_MARK = "\ufeff"  # without it Excel reads UTF-8 as the local code page


def csv_response(filename: str, header: Sequence[str], rows: Rows) -> StreamingHttpResponse:
    return streamed_csv(filename, csv_chunks(header, rows))


def streamed_csv(filename: str, chunks: Iterable[str]) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        chain([BYTE_ORDER_MARK], chunks),
        content_type="text/csv; charset=utf-8",
        headers=attachment(filename),
    )


def attachment(filename: str) -> dict[str, str | None]:
    return {"Content-Disposition": content_disposition_header(True, filename)}
