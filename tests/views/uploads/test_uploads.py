from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.uploads import LOG, page_views


def test_an_upload_leads_to_its_receipt_which_waits_for_the_job(visit):
    assert "Reading the log" in visit("upload-add", files=SimpleUploadedFile("a.log", LOG)).text
    assert "load delay" in visit("uploads").text


def test_a_bad_file_among_many_is_named_and_the_rest_are_stored(site, visit):
    files = [SimpleUploadedFile("logo.png", b"\x89PNG\r\n"), SimpleUploadedFile("a.log", LOG)]
    assert "logo.png: It is a picture" in visit("upload-add", files=files).text
    assert [upload.name for upload in site.uploads.all()] == ["a.log"]


def test_the_pages_script_gets_its_answer_as_json(visit):
    file = SimpleUploadedFile("a.log", b"")
    answer = visit("upload-add", files=file, headers={"Accept": "application/json"})
    assert (answer.status_code, answer.json()) == (400, {"detail": "a.log: It is empty."})


def test_a_receipt_adds_up_to_its_lines(visit, upload):
    rows = {row["label"]: row["lines"] for row in visit("upload", upload.pk).context["lines"].rows}
    assert (rows["Page views"], rows["Robots"], rows["Unreadable"]) == (3, 1, 1)
    assert sum(rows.values()) == 5


def test_raw_lines_are_shown_as_text_and_to_owners_only(client, viewer, visit, upload):
    assert "198.51.100.7 &lt;script&gt;" in visit("upload", upload.pk).text
    client.force_login(viewer)
    assert "198.51.100.7" not in visit("upload", upload.pk).text


def test_the_list_sorts_by_every_column_and_exports(visit, upload):
    for column in visit("uploads").context["table"].columns:
        assert upload.name in visit("uploads", query=f"?uploads-sort={column.key}").text
    assert b"access.log.gz,counted" in visit("uploads", query="?export=uploads").getvalue()


def test_deleting_an_upload_takes_its_page_views_away(site, visit, upload, run_jobs):
    assert "Deleting" in visit("upload-delete", upload.pk, sure="yes").text
    assert page_views(site, run_jobs) == 0
