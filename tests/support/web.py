"""A web site on loopback that answers as it is told, and notes what it was asked."""

from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_network
from threading import Thread

LOOPBACK = [ip_network("127.0.0.1/32")]


class WebSite(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers, self.asked, self.headers, self.bodies = {}, [], [], []

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def answer(self, path, body="", status=200, **headers):
        data = body.encode() if isinstance(body, str) else body
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        head = {"Content-Type": "text/html", "Content-Length": len(data)} | named
        lines = "".join(f"{name}: {value}\r\n" for name, value in head.items())
        self.answers[path] = lambda: [f"HTTP/1.1 {status} X\r\n{lines}\r\n".encode() + data]

    def page(self, path, title, body=""):
        self.answer(path, f"<!doctype html><title>{title}</title>{body}")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.headers.append(self.headers)
        missing = [b"HTTP/1.1 404 X\r\nContent-Length: 0\r\n\r\n"]
        with suppress(OSError):
            for piece in self.server.answers.get(self.path, lambda: missing)():
                self.wfile.write(piece)

    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.do_GET()
