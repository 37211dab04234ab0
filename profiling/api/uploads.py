"""Sending logs, and following what becomes of them."""

import tempfile
from typing import BinaryIO, cast

from django.conf import settings
from django.shortcuts import get_object_or_404
from ninja import File, Router, Status, UploadedFile
from ninja.errors import HttpError

from profiling.api.auth import UPLOADER, TokenRequest, check_size, declared_size, is_chunked
from profiling.api.errors import refusals
from profiling.api.shapes import JobOut, UploadOut
from profiling.core.logs.limits import MAX_UPLOAD_BYTES
from profiling.models.intake import Upload
from profiling.models.jobs import Job
from profiling.queries.uploads import site_uploads
from profiling.services.intake.uploads import receive

router = Router(tags=["Uploads"])
BLOCK_BYTES = 2**20
CUT_SHORT = "The body ended early or is badly chunked. Nothing was stored."
ACCEPTED = {202: UploadOut, **refusals(400, 403, 404, 411, 413, 415)}
FILE_AS_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


@router.put(
    "/logs/{name}",
    auth=UPLOADER,
    response=ACCEPTED,
    summary="Upload a log",
    openapi_extra=FILE_AS_BODY,
)
def put_log(request: TokenRequest, name: str) -> Status[Upload]:
    """The body is the file: plain, compressed or an archive. `curl -T FILE …/logs/` sends this."""
    with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as file:
        _copy_body(request, file)
        file.seek(0)
        return Status(202, receive(request.auth.site, name, file))


@router.post(
    "/uploads",
    auth=UPLOADER,
    response=ACCEPTED,
    summary="Upload a log in a form",
)
def post_upload(request: TokenRequest, file: File[UploadedFile]) -> Status[Upload]:
    """For clients that send forms, such as `curl -F file=@access.log`."""
    return Status(202, receive(request.auth.site, str(file.name), cast(BinaryIO, file.file)))


@router.get(
    "/uploads/{upload_id}", response={200: UploadOut, **refusals(404)}, summary="Read an upload"
)
def get_upload(request: TokenRequest, upload_id: int) -> Upload:
    """It has a receipt once its job is done."""
    return get_object_or_404(site_uploads(request.auth.site), pk=upload_id)


@router.get(
    "/jobs/{job_id}", response={200: JobOut, **refusals(404)}, summary="Read a job's status"
)
def get_job(request: TokenRequest, job_id: int) -> Job:
    return get_object_or_404(request.auth.site.jobs, pk=job_id)


def _copy_body(request: TokenRequest, file: BinaryIO) -> None:
    """All of it first, so that a broken connection stores nothing and a retry is exact."""
    # Django takes a body of unknown length, as from a pipe, for an empty one.
    body = request.META["wsgi.input"] if is_chunked(request) else cast(BinaryIO, request)
    while block := _read(body):
        file.write(block)
        check_size(file.tell(), MAX_UPLOAD_BYTES)
    if file.tell() < declared_size(request):
        raise HttpError(400, CUT_SHORT)


def _read(body: BinaryIO) -> bytes:
    try:
        return body.read(BLOCK_BYTES)
    except OSError as error:
        raise HttpError(400, CUT_SHORT) from error
