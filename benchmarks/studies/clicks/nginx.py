"""nginx in front of the sites, writing each site's log in two formats.

Every visitor has a door: a port that it uses as its HTTP proxy, and that leads only to its site.
The door states the visitor's address and agent. Playwright's own ways to do that either miss some
of a service worker's requests or switch the browser's cache off.
"""

import json
import socket
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from benchmarks.studies.clicks.truth import LOGS
from benchmarks.studies.clicks.visitors import Site, Visitor
from tests.support.programs import Program, find

FIELDS = """msec remote_addr host request_method request_uri server_protocol status body_bytes_sent
    http_referer http_user_agent http_sec_fetch_dest http_sec_purpose http_next_router_prefetch
    sent_http_content_type"""
# One process, so that it runs as the user who owns the temporary folders, even if that is root.
CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{ worker_connections 1000; }}
http {{
    types {{
        text/html html; text/css css; application/javascript js mjs; application/json json;
        image/png png; image/x-icon ico; text/plain txt;
    }}
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    log_format json escape=json '{json_format}';
    access_log off;
    absolute_redirect off;
    proxy_http_version 1.1;
    proxy_buffering off;
    proxy_buffer_size 16k;
    proxy_buffers 8 16k;
    {servers}
}}
"""
SITE = """
    server {{
        listen 127.0.0.1:{port};
        set_real_ip_from 127.0.0.1;
        access_log {site.name}/{logs[combined]} combined;
        access_log {site.name}/{logs[JSON]} json;
        gzip on;
        proxy_set_header Host $host;
        {site.locations}
    }}"""
DOOR = """
    server {{
        listen 127.0.0.1:{door};
        if ($host != {visitor.site.host}) {{ return 403; }}
        location / {{
            proxy_pass http://127.0.0.1:{port};
            proxy_set_header Host $host;
            proxy_set_header Proxy-Connection "";
            proxy_set_header X-Real-IP {visitor.address};
            proxy_set_header User-Agent "{agent}";
        }}
    }}"""


def free_ports(count: int) -> list[int]:
    """All are held at once, or one could come up twice."""
    with ExitStack() as held:
        listeners = (socket.create_server(("127.0.0.1", 0)) for _ in range(count))
        return [held.enter_context(listener).getsockname()[1] for listener in listeners]


class Server(Program):
    """A program that is ready once it listens."""

    def __init__(self, command: Sequence[object], port: int, log: Path, **options: object) -> None:
        super().__init__(command, log, **options)
        self.port = port

    def is_ready(self) -> bool:
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False


def proxy_to(server: Server) -> str:
    return f"location / {{ proxy_pass http://127.0.0.1:{server.port}; }}"


class Nginx(Server):
    """Writes each site's logs in `folder / site.name`."""

    def __init__(self, folder: Path, sites: Sequence[Site], visitors: Sequence[Visitor]) -> None:
        free = free_ports(len(sites) + len(visitors))
        ports = {site.name: free.pop() for site in sites}
        self.doors = {(each.site.name, each.address): free.pop() for each in visitors}
        servers = [SITE.format(site=site, port=ports[site.name], logs=LOGS) for site in sites]
        servers += [
            DOOR.format(
                visitor=each,
                door=self.door(each),
                port=ports[each.site.name],
                agent=each.agent or "$http_user_agent",
            )
            for each in visitors
        ]
        json_format = json.dumps({field: f"${field}" for field in FIELDS.split()})
        config = folder / "nginx.conf"
        config.write_text(CONFIG.format(json_format=json_format, servers="".join(servers)))
        for site in sites:
            (folder / site.name).mkdir()
        command = [find("nginx"), "-p", folder, "-c", config, "-e", "stderr"]
        super().__init__(command, ports[sites[0].name], folder / "errors.log")

    def door(self, visitor: Visitor) -> int:
        return self.doors[visitor.site.name, visitor.address]
