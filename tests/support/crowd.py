"""People browsing a running server, without a browser."""

import itertools
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, Request, build_opener

from django.core.files.base import ContentFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.support.installation import PASSWORD, USERNAME

SITE_PAGES = ["overview", "tree", "trends", "pages", "links", "recommendations", "uploads", "jobs"]
READING_SECONDS = 2


class Visitor:
    """Signed in. A page that is an error raises."""

    def __init__(self, url):
        self.url = url
        self.keep([])
        self.open("/login/")
        self.post("/login/", username=USERNAME, password=PASSWORD)

    def keep(self, cookies):
        """Just these."""
        self.cookies = CookieJar()
        for cookie in cookies:
            self.cookies.set_cookie(cookie)
        self.opener = build_opener(HTTPCookieProcessor(self.cookies))

    def post(self, path, accept="text/html", **fields):
        """The status and the text of the answer, after any redirect."""
        token = next(cookie.value for cookie in self.cookies if cookie.name == "csrftoken")
        body = encode_multipart(BOUNDARY, {"csrfmiddlewaretoken": token, **fields})
        headers = {"Content-Type": MULTIPART_CONTENT, "Accept": accept}
        try:
            answer = self.opener.open(Request(self.url + path, body, headers), timeout=120)
        except HTTPError as refusal:
            answer = refusal
        with answer:
            return answer.status, answer.read().decode()

    def upload(self, slug, log):
        """As the upload page's script does."""
        file = ContentFile(log, "access.log")
        return self.post(f"/sites/{slug}/uploads/add/", "application/json", files=file)

    def open(self, path):
        with self.opener.open(self.url + path, timeout=120) as answer:
            assert answer.url == self.url + path, "sent to sign in"
            return answer.read()

    def browse(self, paths, until):
        """The number of pages that were opened."""
        for count, path in enumerate(itertools.cycle(paths), 1):
            self.open(path)
            if until.wait(READING_SECONDS):
                return count
        return 0
