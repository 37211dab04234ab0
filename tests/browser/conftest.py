"""One server and one tab for all these tests, since both are slow to start."""

import pytest

from tests.support.browser import sign_in

DESKTOP = {"width": 1280, "height": 720}


@pytest.fixture(scope="session")
def demo_server(install):
    """A server with the demo, its jobs done. Add sites at will, but leave the demo as it is."""
    installation = install(WEB_CONCURRENCY="1")
    installation.run("sites")  # which migrates
    installation.python("from tests.support.chance import add_seeded_demo; add_seeded_demo()")
    with installation.serve() as server:
        server.installation.wait_for_jobs()
        yield server


@pytest.fixture(scope="session")
def tab(browser, demo_server):
    with browser.new_context(base_url=demo_server.url) as context:
        tab = context.new_page()
        tab.on("dialog", lambda dialog: dialog.accept())
        sign_in(tab, "/")
        yield tab


@pytest.fixture
def errors():
    """Of the console. A test that causes some on purpose takes them out."""
    return []


@pytest.fixture
def page(tab, errors):
    """The tab, signed in. An error in its console fails the test."""
    cookies = tab.context.cookies()

    def note(said):
        if said.type == "error":
            errors.append(said.text)

    def note_uncaught(error):
        errors.append(error.message)

    tab.on("console", note)
    tab.on("pageerror", note_uncaught)
    tab.set_viewport_size(DESKTOP)
    yield tab
    tab.remove_listener("console", note)
    tab.remove_listener("pageerror", note_uncaught)
    tab.unroute_all()
    tab.context.add_cookies(cookies)
    assert not errors
