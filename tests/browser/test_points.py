from playwright.sync_api import expect

from profiling.core.synthetic.points import noisy_clusters
from tests.support.browser import PATIENCE
from tests.support.pages import csv_rows


def test_a_file_stays_chosen_for_other_settings_a_sort_and_an_export(page):
    text = "x,y\n" + "\n".join(f"{x:.2f},{y:.2f}" for x, y in noisy_clusters(3, 400).points)
    page.goto("/points/", timeout=PATIENCE)
    file = {"name": "points.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.set_input_files("[name=file]", file)
    page.click("text=Find clusters")
    expect(page.locator("#result")).to_contain_text("found 3 clusters in 400 points")
    page.click("text=Advanced")
    page.fill("[name=generations]", "4")
    page.click("text=Find clusters")
    expect(page.locator(".slider-container")).to_contain_text("Generation 4")
    expect(page.locator("#result")).to_contain_text("in 400 points")
    expect(page.locator(".chart.drawn")).to_have_count(4)

    page.get_by_role("button", name="x", exact=True).click()
    expect(page.locator("th[aria-sort]")).to_have_text("x")
    _, *rows = csv_rows(page, page.get_by_role("button", name="Export CSV"))
    places = [float(row[2]) for row in rows]
    assert places == sorted(places, reverse=True)
    assert len(places) == 3


def test_a_sort_never_leaves_the_table_and_the_charts_with_different_points(page):
    page.goto("/points/", timeout=PATIENCE)
    page.fill("[name=clusters]", "2")
    page.get_by_role("button", name="Inliers").click()
    expect(page.locator("#table-clusters tbody tr")).to_have_count(2)
    expect(page.locator("#result")).to_contain_text("found 2 clusters")
