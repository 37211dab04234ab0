import csv
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from profiling.charts.marks import url_label, url_list, url_text
from profiling.exports.recommendations import BY_PAGE, ranked_csv
from profiling.queries.titles import showing_titles, site_titles, title_source
from tests.support.intake import visit
from tests.support.intake_sites import ingest


@pytest.fixture
def shop(site, owner, client, run_jobs):
    ingest(site, [each for who in range(3) for each in visit("/a", "/b", who=who)])
    run_jobs()
    client.force_login(owner)
    return site


def send(client, site, text):
    file = SimpleUploadedFile("titles.csv", text.encode())
    return client.post(reverse("titles-upload", args=[site.slug]), {"file": file}, follow=True)


def exported(client, site):
    response = client.get(reverse("pages", args=[site.slug]), {"export": "pages"})
    return list(csv.reader(response.getvalue().decode("utf-8-sig").splitlines()))


def test_an_upload_leads_to_its_receipt(client, shop):
    response = send(client, shop, "url,title\n/a,Tea\n/new,New")
    assert response.redirect_chain == [(reverse("titles", args=[shop.slug]), 302)]
    assert "1 of 2 rows matched a page" in response.text
    assert 'Line 3: <code class="url">/new</code>' in response.text


def test_a_refused_file_says_why(client, shop):
    assert "were not found" in send(client, shop, "Hello").text


def test_a_title_is_shown_as_text_beside_its_url_and_can_be_searched(client, shop):
    send(client, shop, "url,title\n/a,<b>Thé</b>\n/b,Cups")
    for view in ("pages", "titles"):
        page = client.get(reverse(view, args=[shop.slug]), {f"{view}-q": "THÉ"}).text
        assert '<bdi>&lt;b&gt;Thé&lt;/b&gt;</bdi> <span class="url">/a</span>' in page
        assert "Cups" not in page


def test_charts_show_the_titles_of_the_site_at_hand_only(client, shop):
    send(client, shop, "url,title\n/a,Tea")
    with showing_titles(shop):
        assert (url_label("/a", 20), url_text("/a", 20)) == ("Tea", "Tea (/a)")
    assert url_label("/a", 20) == "/a"


def test_a_list_of_pages_has_the_titles_that_there_are(client, shop):
    send(client, shop, "url,title\n/a,Tea")
    with showing_titles(shop):
        assert url_list(["/a", "/b"]) == "Tea (/a), /b"


def test_an_export_gains_a_last_column_of_titles(client, shop):
    before = exported(client, shop)
    send(client, shop, "url,title\n/a,=Tea")
    after = exported(client, shop)
    assert [row[:-1] for row in after] == before
    assert {row[0]: row[-1] for row in after} == {"Page": "Page (title)", "/a": "'=Tea", "/b": ""}


def test_an_owner_turns_fetching_on_and_off(client, shop, web, run_jobs):
    web.page("/a", "Tea")
    address = reverse("titles-fetch", args=[shop.slug])
    client.post(address, {"address": f"{web.url}/any/page", "most_pages": 5})
    run_jobs("fetch", "titles")
    page = client.post(address, {"stop": ""}, follow=True).text
    assert "<dt>Missing or forbidden</dt><dd>1 page</dd>" in page
    assert (title_source(shop).address, site_titles(shop)) == ("", {"/a": "Tea"})


def test_what_is_no_web_address_is_refused(client, shop):
    typed = {"address": "ftp://shop.test", "most_pages": 5}
    page = client.post(reverse("titles-fetch", args=[shop.slug]), typed).text
    assert "no address like" in page
    assert not shop.jobs.filter(kind="fetch").exists()


def test_a_viewer_sees_titles_but_cannot_change_them(client, shop, viewer):
    send(client, shop, "url,title\n/a,Tea")
    client.force_login(viewer)
    page = client.get(reverse("titles", args=[shop.slug])).text
    assert "Tea" in page
    assert "Upload titles" not in page
    for view in ("titles-upload", "titles-fetch", "titles-remove"):
        assert client.post(reverse(view, args=[shop.slug])).status_code == 403


def test_a_file_of_recommendations_gains_a_last_column_of_titles():
    offers = [
        SimpleNamespace(url=url, score=1, kind="", count=1, total=2, reason="")
        for url in ("/a", "/b")
    ]
    text = "".join(ranked_csv(BY_PAGE, [(["/"], offers)], {"/b": "Cups"}))
    assert [row[-1] for row in csv.reader(text.splitlines())] == ["title", "", "Cups"]
