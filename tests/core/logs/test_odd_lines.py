"""Lines as servers with other settings, editors and careless joining leave them."""

import gzip

import pytest

from tests.support.logs import BROWSER, Log, line

PLAIN = line("/a").decode()
ROW = ("192.0.2.1", "/a", 200, BROWSER)
ISO = "2026-03-01T10:00:00Z"


def rows(text, **settings):
    return Log(text, **settings).frame["client", "target", "status", "agent"].rows()


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        (" - - ", " "),
        (" - - ", " id jo smith "),
        (" - - ", " - CN=Jo Smith [x] "),
        ("192.0.2.1", "10.0.0.1 (192.0.2.1)"),
        ("192.0.2.1", "192.0.2.1 - [192.0.2.1]"),
        ("192.0.2.1", "/var/log/access.log:192.0.2.1"),
        ("192.0.2.1", "[::FFFF:192.0.2.1]:50211"),
        ("192.0.2.1", "::ffff:192.0.2.1:50211"),
        ("192.0.2.1", "Mar  1 10:00:00 web1 nginx 192.0.2.1"),
        ("192.0.2.1", "[2026-03-01 10:00:00 +0000] [7] [INFO] 192.0.2.1"),
        ("192.0.2.1", "\x1b[0m192.0.2.1"),
        ('" ', '"\t'),
        ("] ", "]  "),
        (" HTTP/1.1", "  http/1.1"),
        (" HTTP/1.1", " SPDY/3.1"),
        (" 200 ", ' "200" '),
        (" 512 ", " "),
        (" 512 ", " 512 0.003 "),
        ('"-" ', ""),
        ('"-"', '"http://example.org/?q="pots""'),
        (f'"-" "{BROWSER}"', f"“-” “{BROWSER}”"),
        (f'"-" "{BROWSER}"', f'"{BROWSER}" "-"'),
        (PLAIN, '"' + PLAIN.strip().replace('"', '""') + '"\n'),
    ],
)
def test_a_line_that_is_nearly_combined_loses_nothing(usual, odd):
    assert rows(PLAIN.replace(usual, odd)) == [ROW]


@pytest.mark.parametrize("agent", ['Slate ("11") Googlebot/2.1', "Slate/1.0 \\"])
def test_an_agent_is_whole_though_the_server_escaped_nothing(agent):
    assert Log(line(agent=agent))["agent"] == [agent]


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("192.0.2.1", "example.com 443 192.0.2.1"),
        ("] ", '] "example.com" '),
        (" 200 ", " example.com 200 "),
        (" 512 ", " 512 example.com "),
        ("\n", ' rt=0.1 host="example.com"\n'),
    ],
)
def test_the_host_is_found_in_other_places(usual, odd):
    assert Log(PLAIN.replace(usual, odd)).frame["host", "agent"].rows() == [
        ("example.com", BROWSER)
    ]


def test_joined_files_without_a_last_line_end_keep_both_lines():
    log = Log(gzip.compress(line("/a").strip()) + gzip.compress(line("/b") + line("/c")))
    assert (log["target"], log["agent"]) == (["/a", "/b", "/c"], [BROWSER] * 3)
    assert (log.unreadable, log.ignored) == ([], 0)


def test_w3c_rows_without_a_date_take_it_from_the_header_and_pass_midnight():
    log = Log(
        "#Date: 2026-02-28 23:00:00\r\n#Fields: time c-ip cs-uri-stem\r\n"
        "23:30:00 192.0.2.1 /a\r\n00:10:00 192.0.2.1 /a\r\n"
        "#Date: 05-Mar-2026 00:00:00\r\n00:10:00 192.0.2.1 /a\r\n"
    )
    assert log["time"] == ["2026-02-28 23:30:00", "2026-03-01 00:10:00", "2026-03-05 00:10:00"]
    assert len(set(log["hash"])) == 3
