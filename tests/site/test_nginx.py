"""Behind deploy/nginx.conf, with real TLS. Each loopback address stands for one client."""

from http.client import HTTPConnection

import pytest

from tests.conftest import need
from tests.support.forms import SECRET
from tests.support.installation import PASSWORD, USERNAME
from tests.support.logs import lines
from tests.support.nginx import NGINX, Browser, Nginx

SIGN_IN = {"username": USERNAME, "password": PASSWORD}


@pytest.fixture(scope="module")
def proxy(install, tmp_path_factory):
    need(NGINX, "nginx")
    nginx = Nginx(tmp_path_factory.mktemp("nginx"))
    installation = install(WEBMINE_URL=nginx.url, WEB_CONCURRENCY="1")
    with installation.serve() as server, nginx.in_front_of(server):
        yield nginx
    assert "ERROR" not in server.output


@pytest.fixture(scope="module")
def admin(proxy):
    browser = Browser(proxy)
    assert browser.submit("/login/", **SIGN_IN).status == 302
    assert browser.submit("/new-site/", name="shop", time_zone="UTC").status == 302
    return browser


def make_token(admin):
    admin.submit("/sites/shop/tokens/", name="logrotate", scope="write")
    return SECRET.search(admin.get("/sites/shop/tokens/").text)[1]


def test_every_cookie_is_secure_and_scripts_cannot_read_the_secret_ones(admin):
    make_token(admin)
    admin.submit("/sites/shop/members/", invitee="Kim", role="viewer")
    admin.submit("/sites/shop/members/", action="/sites/shop/members/invitations/1/withdraw/")
    flags = {(c.key, bool(c["secure"]), bool(c["httponly"])) for c in admin.ever_set if c.value}
    assert flags == {
        ("csrftoken", True, False),
        ("sessionid", True, True),
        ("shown_once", True, True),
        ("messages", True, True),
    }


def test_pages_ask_for_https_from_now_on(admin):
    answer = admin.get("/")
    assert answer.status == 200
    assert answer.headers["Strict-Transport-Security"].startswith("max-age=31536000")


def test_plain_http_is_sent_to_https(proxy):
    link = HTTPConnection("127.0.0.1", proxy.plain_port)
    link.request("GET", "/login/?next=/", headers={"Host": "localhost"})
    answer = link.getresponse()
    link.close()
    assert (answer.status, answer.headers["Location"]) == (301, "https://localhost/login/?next=/")


def test_a_form_from_another_origin_is_refused(admin):
    headers = {"Origin": "https://example.net"}
    assert admin.submit("/new-site/", headers=headers, name="x", time_zone="UTC").status == 403


def test_an_invitation_has_the_public_address_and_stays_out_of_the_proxys_logs(proxy, admin):
    admin.submit("/sites/shop/members/", invitee="Kim", role="viewer")
    link = SECRET.search(admin.get("/sites/shop/members/").text)[1]
    assert link.startswith(f"{proxy.url}/join/")
    assert "Join shop" in Browser(proxy).get(link.removeprefix(proxy.url)).text
    assert not any("/join/" in log.read_text() for log in proxy.folder.glob("*.log"))


def test_failed_sign_ins_block_their_own_address_whatever_it_claims(proxy):
    guesser = Browser(proxy, "127.0.0.2")

    def guess(number, password="wrong"):
        claim = {"X-Forwarded-For": f"127.0.0.{3 + number}"}
        return guesser.submit("/login/", headers=claim, username=USERNAME, password=password).status

    assert [guess(number) for number in range(10)] == [200] * 9 + [429]
    assert guess(10, PASSWORD) == 429
    assert Browser(proxy, "127.0.0.3").submit("/login/", **SIGN_IN).status == 302


def test_an_upload_over_nginxs_usual_limit_is_stored(proxy, admin):
    log = lines(100) * 300
    assert len(log) > 2**20
    headers = {"Authorization": f"Bearer {make_token(admin)}"}
    assert Browser(proxy).request("PUT", "/api/v1/logs/big.log", log, headers).status == 202


def test_a_large_upload_when_signed_out_gets_its_answer(proxy):
    headers = {"Accept": "application/json"}
    answer = Browser(proxy).request("POST", "/sites/shop/uploads/add/", bytes(30 * 2**20), headers)
    assert answer.status == 403
    assert "signed out" in answer.text
