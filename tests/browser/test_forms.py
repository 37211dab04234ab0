from playwright.sync_api import expect

from tests.support.browser import PATIENCE, sign_in
from tests.support.pages import add_site, check_page, choose_log

# The second comes while the first is on its way, as on a slow line.
DOUBLE_CLICK = "(button) => { button.click(); setTimeout(() => button.click(), 5); }"


def test_a_double_click_and_a_reload_make_one_token(page):
    add_site(page, "Clicks")
    page.goto("/sites/clicks/tokens/")
    page.fill("[name=name]", "logrotate")
    page.get_by_role("button", name="Make a token").evaluate(DOUBLE_CLICK)
    expect(page.locator("#secret")).to_contain_text("webmine_", timeout=PATIENCE)
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    expect(page.locator("#secret")).to_have_count(0)

    page.goto("/password/")
    expect(page.get_by_label("Keep “logrotate” of Clicks")).not_to_be_checked()
    check_page(page)


def test_a_bad_value_that_is_folded_away_is_shown(page):
    page.goto("/sites/demo/runs/new/")
    field = page.locator(".advanced input[min]").first
    page.get_by_text("Advanced", exact=True).click()
    field.fill("-5")
    page.get_by_text("Advanced", exact=True).click()
    page.get_by_role("button", name="Start the run").click()
    expect(field).to_be_focused()


def test_a_large_upload_when_signed_out_says_so(page, errors):
    page.goto("/sites/demo/uploads/")
    page.context.clear_cookies(name="sessionid")
    choose_log(page, "big.log", bytes(5 * 2**20))
    expect(page.locator("#queue")).to_contain_text("big.log: You are no longer signed in")
    assert "403" in errors.pop()


def test_a_button_pressed_when_signed_out_leads_back_to_its_page(browser, demo_server):
    with browser.new_context(base_url=demo_server.url) as context:
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        sign_in(page, "/sites/demo/uploads/")
        context.clear_cookies(name="sessionid")
        page.get_by_label("Delete access.log").click()
        expect(page.get_by_role("status")).to_contain_text("that was not done")
        sign_in(page, page.url)
        expect(page.get_by_label("Delete access.log")).to_be_visible()
