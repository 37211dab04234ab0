"""The headers that tell a page view from other requests."""

import json
import re
from pathlib import Path

import pytest

from tests.support.logs import FORMATS, REQUESTS, Log, line, written

COLUMNS = ("content_type", "destination", "purpose")
HTML = "Text/HTML; charset=UTF-8"
BASICS = {"ts": 1772359200, "ip": "192.0.2.1", "uri": "/"}
START = '192.0.2.1 [01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1"'


def entry(**keys):
    return json.dumps(BASICS | keys) + "\n"


def extras(text):
    return f"{line().decode().strip()} {text}\n"


def hints(logged, log_format=""):
    [row] = Log(logged, log_format=log_format).frame[COLUMNS].rows()
    return row


LOGS = {
    "Caddy": entry(
        request={"headers": {"Sec-Fetch-Dest": ["Document"], "Sec-Purpose": ["Prefetch"]}},
        resp_headers={"Server": ["Caddy"], "Content-Type": [HTML]},
    ),
    "pino": entry(
        res={"headers": {"content-type": HTML}},
        req={"headers": {"content-type": "a/b", "sec-fetch-dest": "document", "x-moz": "prefetch"}},
    ),
    "nginx JSON": entry(
        sent_http_content_type=HTML,
        http_sec_fetch_dest="document",
        http_sec_purpose="-",
        http_purpose="prefetch",
    ),
    "Traefik": entry(
        **{"downstream_Content-Type": HTML, "request_Content-Type": "a/b"},
        **{"request_Sec-Fetch-Mode": "navigate", "request_Next-Router-Prefetch": "1"},
    ),
    "Cloudflare": entry(
        EdgeResponseContentType=HTML,
        RequestHeaders={"sec-fetch-dest": "document", "x-purpose": "prefetch"},
    ),
    "W3C": "#Fields: date time c-ip cs-uri-stem sc-content-type cs(Sec-Fetch-Dest) cs(Sec-Purpose) "
    "cs(Purpose)\n2026-03-01 10:00:00 192.0.2.1 / text/html;+charset=utf-8 document - prefetch\n",
    "table": "ip,time,url,Content Type,Sec-Fetch-Dest,X-Sec-Purpose\n"
    f"192.0.2.1,2026-03-01 10:00:00,/,{HTML},document,prefetch\n",
    "extra fields": extras(
        f'sent_http_content_type="{HTML}" sec_fetch_dest=document sec_purpose="-" purpose=prefetch'
    ),
}


@pytest.mark.parametrize("name", LOGS)
def test_each_format_gives_the_headers_that_it_logs(name):
    assert hints(LOGS[name]) == ("text/html", "document", "prefetch")


@pytest.mark.parametrize(
    "log_format",
    [
        '%h %t "%r" %{Content-Type}o %{Sec-Fetch-Dest}i "%{Sec-Purpose}i" "%{Purpose}i"',
        '$remote_addr [$time_local] "$request" $sent_http_content_type $http_sec_fetch_dest '
        '"$http_x_moz" "$http_sec_purpose$http_purpose"',
    ],
)
def test_a_pasted_format_may_name_the_headers(log_format):
    logged = f'{START} {HTML} document "-" "prefetch"\n'
    assert hints(logged, log_format) == ("text/html", "document", "prefetch")


@pytest.mark.parametrize(
    ("logged", "log_format"),
    [
        (entry(request={"headers": {"Content-Type": ["a/b"]}}, resp_headers={}), ""),
        (entry(resp_headers={}, request={"headers": {"Sc-Content-Type": ["a/b"]}}), ""),
        (entry(response={"status": 200}, content_type="a/b", http_content_type="a/b"), ""),
        (extras("content_type=a/b"), ""),
        (f"{START} a/b\n", '%h %t "%r" %{Content-Type}i'),
        (f"{START} a/b\n", '$remote_addr [$time_local] "$request" $content_type'),
    ],
)
def test_the_content_type_is_never_the_requests(logged, log_format):
    assert hints(logged, log_format) == ("", "", "")


def test_the_format_that_the_docs_advise_is_read_pasted_or_not():
    docs = (Path(__file__).parents[4] / "docs" / "logs.md").read_text(encoding="utf-8")
    nginx = re.search(r"(?s)log_format webmine .*?;", docs)[0]
    apache = re.search(r'(?s)LogFormat "%h %l.*? webmine', docs)[0]
    logged = extras(
        'xff="198.51.100.7, 198.51.100.8" cf_connecting_ip="198.51.100.8" '
        f'sec_fetch_dest="document" sec_purpose="-" sent_content_type="{HTML}"'
    )
    for log_format, name in (("", "Combined"), (nginx, "Your format"), (apache, "Your format")):
        log = Log(logged, log_format=log_format)
        assert log.frame["client", *COLUMNS].row(0) == ("198.51.100.8", "text/html", "document", "")
        assert list(log.parsed[0].formats) == [name]


def test_a_responses_headers_say_nothing_of_the_request():
    headers = {"Purpose": ["prefetch"], "Host": ["a.org"], "Status": ["404"]}
    log = Log(entry(resp_headers=headers) + entry(res={"headers": headers}))
    assert log.frame["purpose", "host", "status"].rows() == [("", "", 200)] * 2


def test_the_fetch_mode_stands_in_for_a_missing_destination():
    pairs = [("iframe", "navigate"), ("", "navigate"), ("-", "cors"), ("", "")]
    log = Log("".join(entry(sec_fetch_dest=dest, sec_fetch_mode=mode) for dest, mode in pairs))
    assert log["destination"] == ["iframe", "document", "empty", ""]


def test_cloudfronts_default_columns_have_the_content_type():
    row = "2026-03-01 10:00:00 LHR3 512 192.0.2.1 GET d1.example / 200" + " -" * 20
    assert hints(f"{row} image/svg+xml 512 - -\n".replace(" ", "\t")) == ("image/svg+xml", "", "")


@pytest.mark.parametrize("name", FORMATS)
def test_only_iis_ignores_case(name):
    assert Log(written(name, REQUESTS))["ignores_case"] == [name == "IIS"] * 2


def test_iis_ignores_case_in_its_own_format_too():
    row = "192.0.2.1, -, 3/21/2026, 9:00:00, W3SVC2, W, 10.0.0.7, 1, 3, 5, 404, 2, GET, /a, b=1,"
    assert Log(row)["ignores_case"] == [True]
