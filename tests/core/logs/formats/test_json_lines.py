import json

import pytest

from tests.support.logs import BROWSER, Log

ISO = "2026-03-01T10:00:00Z"
REQUEST = {"client_ip": "192.0.2.1", "uri": "/a"}


def rows(*entries):
    log = Log("".join(json.dumps({"ts": ISO} | entry) + "\n" for entry in entries))
    return log.frame["client", "target", "status"].rows()


@pytest.mark.parametrize(
    "entry",
    [
        {
            "@timestamp": ISO,
            "source": {"ip": "192.0.2.1"},
            "url": {"original": "/a"},
            "http": {"response": {"status_code": 404}},
            "user_agent": {"original": BROWSER},
        },
        {
            "time": "[01/Mar/2026:10:00:00 +0000]",
            "client.ip": "192.0.2.1",
            "url.path": "/a",
            "http.response.status_code": 404,
            "user_agent.original": BROWSER,
        },
        {"time": ISO, "host": "192.0.2.1", "path": "/a", "code": "404", "agent": BROWSER},
        {
            "timeLocal": "01/Mar/2026:10:00:00 +0000",
            "realIp": "192.0.2.1",
            "request": "8c1f",
            "uri": "/a",
            "status": "info",
            "httpStatusCode": 404,
            "httpUserAgent": BROWSER,
        },
        {
            "date": "2026-03-01",
            "time": "10:00:00",
            "c-ip": "192.0.2.1",
            "cs-uri-stem": "/a",
            "sc-status": "404",
            "cs(User-Agent)": BROWSER.replace(" ", "%20"),
        },
    ],
    ids=["ECS", "dotted", "Fluentd", "camelCase", "CloudFront"],
)
def test_json_keys_come_in_many_styles(entry):
    text = json.dumps(entry).replace("/", r"\/") + ",\n"
    log = Log(text, "Asia/Tokyo")
    assert log.frame["client", "target", "status", "agent"].row(0) == (
        "192.0.2.1",
        "/a",
        404,
        BROWSER,
    )
    assert log["time"] == ["2026-03-01 10:00:00"]


def test_json_strings_lose_their_escapes():
    log = Log(r'{"ip":"192.0.2.1","ts":1772359200,"uri":"\/a?b\u0026\u00e9","ua":"\ud83c\udf31"}')
    assert (log["target"], log["agent"]) == (["/a?b&%C3%A9"], ["🌱"])


def test_a_dash_gives_way_to_another_key_of_its_field():
    entry = {"proxy_protocol_addr": "-", "request_uri": "-", "status": "-"} | REQUEST
    assert rows(entry) == [("192.0.2.1", "/a", 0)]


def test_a_clients_own_headers_set_neither_the_url_nor_the_status():
    headers = {"Request-Uri": ["/forged"], "Status-Code": ["200"], "Visitor": ["another"]}
    entry = {"request": {"headers": headers} | REQUEST, "status": 404}
    assert rows(entry) == [("192.0.2.1", "/a", 404)]


def test_a_warning_that_quotes_a_request_is_not_one():
    answered = {"logger": "http.log.access", "request": REQUEST, "status": 200}
    warning = {"logger": "http.handlers.reverse_proxy", "request": REQUEST}
    assert rows(warning, answered) == [("192.0.2.1", "/a", 200)]
