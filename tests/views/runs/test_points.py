import csv

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from profiling.core.synthetic.points import noisy_clusters


@pytest.fixture
def send(client, viewer):
    client.force_login(viewer)
    return lambda **data: client.post(reverse("points"), data)


def a_file(header="width;<i>height</i>"):
    rows = [f"{x:.2f};{y:.2f}" for x, y in noisy_clusters(3, 400).points]
    return SimpleUploadedFile("points.csv", "\n".join([header, *rows]).encode())


def test_generated_clusters_are_shown_beside_both_peers(send):
    page = send(clusters=3, count=500, generations=4)
    assert "UNC found 3 clusters in 500 points" in page.text
    methods = [answer["method"] for answer in page.context["answers"]]
    assert methods == ["UNC", "k-means", "Possibilistic c-means"]
    assert len(page.context["population"].layout["sliders"][0]["steps"]) == 5


def test_noise_alone_is_said_to_hold_no_cluster(send):
    assert "found no cluster" in send(clusters=0, count=300).text


def test_a_file_is_clustered_and_its_names_stay_text(send):
    page = send(file=a_file()).text
    assert "UNC found 3 clusters in 400 points" in page
    assert "&lt;i&gt;height" in page
    assert "<i>height" not in page


def test_every_point_is_downloaded_with_its_cluster(send):
    text = send(file=a_file("=cmd;y"), download="").getvalue().decode("utf-8-sig")
    header, *rows = csv.reader(text.splitlines())
    assert header == ["'=cmd", "y", "cluster"]
    assert len(rows) == 400
    assert {row[2] for row in rows} == {"", "1", "2", "3"}


def test_the_download_keeps_other_columns_and_incomplete_rows(send):
    lines = ["id,x,y", "p0,,-1.50", *(f"p{n},{n % 7},{n % 5}.5" for n in range(1, 60))]
    sent = SimpleUploadedFile("points.csv", "\n".join(lines).encode())
    got = send(file=sent, download="").getvalue().decode("utf-8-sig").splitlines()
    assert got[:2] == ["id,x,y,cluster", "p0,,-1.50,"]
    assert [line.rpartition(",")[0] for line in got] == lines


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "file is empty"), (b"GIF89a\0", "not a text file"), (b"5,1\n3,9\n", "at least 20")],
)
def test_a_bad_file_gets_its_cause(send, content, cause):
    assert cause in send(file=SimpleUploadedFile("points.csv", content)).text


def test_too_many_points_are_refused(send):
    assert "Points: Ensure this value is less than or equal to 50000" in send(count=10**7).text
