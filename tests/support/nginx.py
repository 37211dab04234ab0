"""nginx with deploy/nginx.conf, and a client that talks to it over TLS."""

import socket
import ssl
import subprocess
from contextlib import closing, suppress
from http.client import HTTPMessage, HTTPSConnection
from http.cookies import SimpleCookie
from typing import NamedTuple
from urllib.parse import urlencode

from tests.support.forms import TOKEN
from tests.support.programs import ROOT, Program, find, free_port

NGINX = find("openssl") and find("nginx")
# What a system's own nginx.conf would say, but without root and within one folder.
AROUND = """
daemon off; master_process off; pid nginx.pid; error_log error.log;
events {}
http {
    access_log access.log;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    include webmine.conf;
}
"""
CERTIFY = (
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=localhost "
    "-addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
)


class Nginx(Program):
    def __init__(self, folder):
        self.folder, self.port, self.plain_port = folder, free_port(), free_port()
        self.url = f"https://localhost:{self.port}"
        command = [NGINX, "-p", folder, "-e", "error.log", "-c", "nginx.conf"]
        super().__init__(command, folder / "output.log")

    def in_front_of(self, server):
        """Changes only what an admin would: the name, the certificate and the ports."""
        certify = [find("openssl"), *CERTIFY.split()]
        subprocess.run(certify, cwd=self.folder, check=True, capture_output=True)
        text = (ROOT / "deploy/nginx.conf").read_text()
        for theirs, ours in {
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "listen 80": f"listen 127.0.0.1:{self.plain_port}",
            "webmine.example.com": "localhost",
            "/etc/ssl/webmine": str(self.folder),
            "http://127.0.0.1:8000": server.url,
        }.items():
            assert theirs in text
            text = text.replace(theirs, ours)
        (self.folder / "webmine.conf").write_text(text)
        (self.folder / "nginx.conf").write_text(AROUND)
        return self

    def is_ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False


class Answer(NamedTuple):
    status: int
    headers: HTTPMessage
    text: str


class Browser:
    """At one of the loopback addresses. It checks the certificate and follows no redirect."""

    def __init__(self, nginx, address="127.0.0.1"):
        self.nginx, self.address, self.ever_set = nginx, address, []

    def request(self, method, path, body=None, headers=None):
        trust = ssl.create_default_context(cafile=self.nginx.folder / "fullchain.pem")
        source = (self.address, 0)
        latest = {cookie.key: cookie.coded_value for cookie in self.ever_set}
        cookies = "; ".join(f"{name}={value}" for name, value in latest.items())
        link = HTTPSConnection("localhost", self.nginx.port, source_address=source, context=trust)
        with closing(link):
            link.request(method, path, body, {"Cookie": cookies, **(headers or {})})
            answer = link.getresponse()
            for line in answer.headers.get_all("Set-Cookie", []):
                self.ever_set.extend(SimpleCookie(line).values())
            return Answer(answer.status, answer.headers, answer.read().decode())

    def get(self, path):
        return self.request("GET", path)

    def submit(self, page, action=None, headers=None, **values):
        """Opens the page, and sends a form from it."""
        values["csrfmiddlewaretoken"] = TOKEN.search(self.get(page).text)[1]
        usual = {"Content-Type": "application/x-www-form-urlencoded", "Origin": self.nginx.url}
        return self.request("POST", action or page, urlencode(values), usual | (headers or {}))
