"""A walking club's site: files that nginx serves itself."""

import shutil
import zlib
from pathlib import Path
from string import Template

from benchmarks.studies.clicks.pictures import write_pictures
from benchmarks.studies.clicks.visitors import Site

SOURCE = Path(__file__).parent / "sites" / "plain"
WALKS = "ridge lakeside old-mill quarry heath river-loop beacon abbey pinewood coast"
NEWS = "spring-meet new-stile path-closed photo-prize night-walk annual-report"
TEXT = "<p>" + "The path climbs through the wood and follows the wall to a gate. " * 12 + "</p>"
MAP = '<iframe src="/embed/map.html" width="480" height="300" title="Map"></iframe>'
LOCATIONS = """
        root "{root}";
        location /assets/ {{ expires 30d; }}
        location /images/ {{ expires 30d; }}
        location /media/ {{ default_type image/png; expires 30d; }}
        location /partials/ {{ default_type text/html; expires -1; }}
        location = /sw.js {{ expires -1; }}
        location = /api/weather {{ default_type application/json; return 200 '{{"celsius": 11}}'; }}
        location = /session/alive {{ default_type text/plain; return 200 ok; }}
"""


def name_of(url: str) -> str:
    return Path(url).stem or "home"


def links(urls: list[str]) -> str:
    items = (f'<li><a href="{url}">{name_of(url).title()}</a></li>' for url in urls)
    return f"<ul>{''.join(items)}</ul>"


def plain_site(folder: Path) -> Site:
    shutil.copytree(SOURCE / "public", folder)
    write_pictures(folder, ["favicon.ico", "images/logo.png", "images/map.png"])
    walks = [f"/walks/{name}/" for name in WALKS.split()]
    news = [f"/news/{name}.html" for name in NEWS.split()]

    def picture(path: str) -> str:
        write_pictures(folder, [path])
        return f'<img src="/{path}" width="480" height="270" alt="">'

    def photo(url: str) -> str:
        return picture(f"images/{name_of(url)}.png")

    bodies = {
        "/": photo("/") + links(walks[:4]) + TEXT * 3 + links(news[:3]),
        "/walks/": links(walks) + TEXT,
        "/news/": links(news) + TEXT,
        "/about.html": photo("/about.html") + TEXT * 3,
        "/contact.html": TEXT + MAP,
        "/join.html": TEXT * 2,
        "/privacy.html": TEXT * 4,
    }
    heads = {"/": '<link rel="prefetch" href="/join.html">'}
    for number, url in enumerate(walks):
        others = walks[number + 1 :] + walks[:number]
        bodies[url] = photo(url) + TEXT * 2 + MAP * (number % 2) + TEXT + links(others[:4])
    for number, url in enumerate(news):
        others = news[number + 1 :] + news[:number]
        upload = picture(f"media/{zlib.crc32(url.encode()):08x}")
        bodies[url] = upload + TEXT * 3 + links([*others[:2], walks[number]])
        heads[url] = f'<link rel="prefetch" href="{others[0]}">'
    layout = Template((SOURCE / "layout.html").read_text())
    for url, body in bodies.items():
        path = folder / (url + "index.html" * url.endswith("/")).lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        title = name_of(url).title()
        path.write_text(layout.substitute(title=title, head=heads.get(url, ""), body=body))
    return Site("plain", LOCATIONS.format(root=folder), ["/", "/walks/", *walks, *news])
