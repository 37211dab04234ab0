import pytest

from profiling.core.errors import InputError
from profiling.core.logs.formats.pasted import compile_format
from tests.support.logs import Log, line

CASES = [
    (
        r'LogFormat "%t %v %a:%{remote}p \"%m %U%q\" %>s %D \"%{User-agent}i\"" mine',
        '[01/Mar/2026:11:00:00 +0100] example.com 192.0.2.1:4711 "GET /a?b=1" 404 9 "Fire fox"',
    ),
    (
        r"%{%d/%m/%Y %T}t.%{msec_frac}t %{%z}t\t%h\t%{X-Forwarded-For}i"
        r"\t%{Host}i\t%r\t%s\t%{User-Agent}i",
        "01/03/2026 11:00:00.123 +0100\t10.0.0.1\t192.0.2.1, 10.0.0.2\texample.com\t"
        "GET /a?b=1 HTTP/1.1\t404\tFire fox",
    ),
    (
        'CustomLog "logs/access.log" "%{%m/%d/%Y %T}t %h %V %r %400,404s %{User-Agent}i"',
        "03/01/2026 10:00:00 192.0.2.1 example.com GET /a?b=1 HTTP/1.1 404 Fire fox",
    ),
    (
        "%{%c}t %h %V %r %s %{User-Agent}i",
        "Sun Mar  1 10:00:00 2026 192.0.2.1 example.com GET /a?b=1 HTTP/1.1 404 Fire fox",
    ),
    (
        "%{%F}t;%{%T}t;%h;%V;%r;%s;%{User-Agent}i",
        "2026-03-01;10:00:00;192.0.2.1;example.com;GET /a?b=1 HTTP/1.1;404;Fire fox",
    ),
    (
        "$time_iso8601:$status $remote_addr $host $request_uri $http_user_agent",
        "2026-03-01T10:00:00+00:00:404 192.0.2.1 example.com /a?b=1 Fire fox",
    ),
    (
        """log_format timed '$msec|$remote_addr|$scheme://$host$request_uri|'
                            '$status ups=$upstream_addr ua="$http_user_agent"';""",
        '1772359200.000|192.0.2.1|https://example.com/a?b=1|404 ups=a:1, b:2 : c:3 ua="Fire fox"',
    ),
    (
        """log_format short escape=json '{"t":"$time_iso8601","who":"$remote_addr",'
           '"h":"${host}","u":"$uri$is_args$args","s":$status,"b":"$http_user_agent"}';""",
        '{"t":"2026-03-01T10:00:00+00:00","who":"192.0.2.1","h":"example.com","u":"/a?b=1",'
        '"s":404,"b":"Fire fox"}',
    ),
    (
        '"$http_user_agent" $time_local $remote_addr $host $status "$request"',
        'Mar  1 10:00:00 web nginx: "Fire fox" 01/Mar/2026:10:00:00 +0000 192.0.2.1 example.com '
        '404 "GET /a?b=1 HTTP/2.0"',
    ),
]


@pytest.mark.parametrize(("pasted", "logged"), CASES)
def test_a_format_is_taken_as_it_stands_in_the_servers_settings(pasted, logged):
    log = Log(logged, log_format=pasted)
    assert log["time"] == ["2026-03-01 10:00:00"]
    assert log.frame["client", "host", "target", "status", "agent"].rows() == [
        ("192.0.2.1", "example.com", "/a?b=1", 404, "Fire fox")
    ]


@pytest.mark.parametrize("between", [" ", ",", "\t"])
@pytest.mark.parametrize(
    ("pasted", "logged"),
    [
        ("%{begin:%F %T}t %{end:%F %T}t", "2026-03-01 10:00:00 2026-03-01 10:00:01"),
        ("%{begin:msec}t %{end:msec}t", "1772359200000 1772359201000"),
        ("%{sec}t %{%a %F %T}t", "1772359200 Sun 2026-03-01 11:00:00"),
        ("%{%F %T}t,%{msec_frac}t %{%a}t", "2026-03-01 10:00:00,250 Sun"),
        ("%{end:%D %r}t %{begin}t", "03/01/26 10:00:01 AM [01/Mar/2026:10:00:00 +0000]"),
        ("%{%m}t/%{%d}t/%{%Y}t %{%T}t", "03/01/2026 10:00:00"),
        ("%{%T}t %{%F}t", "10:00:00 2026-03-01"),
        ("%{%a, %d %b %Y %T %z}t", "Sun, 01 Mar 2026 11:00:00 +0100"),
        ("%{[%F %T}t.%{msec_frac}t %{%z]}t", "[2026-03-01 11:00:00.250 +0100]"),
    ],
)
def test_apache_may_log_one_time_in_parts_or_several_times(pasted, logged, between):
    log = Log(f"{logged}{between}192.0.2.1 /a", log_format=f"{pasted}{between}%h %U")
    assert (log["time"], log["client"]) == (["2026-03-01 10:00:00"], ["192.0.2.1"])


def test_known_formats_are_still_read_beside_a_pasted_one():
    pasted, logged = CASES[0]
    assert Log(line("/old") + logged.encode(), log_format=pasted)["target"] == ["/old", "/a?b=1"]


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("combined", "no visitor and no time and no URL"),
        ('%h "%r"', "no time"),
        ("$remote_addr$status $msec $uri", "Nothing stands between remote_addr and status"),
        ("%h %t %r " * 500, "longer than 4,000 characters"),
    ],
)
def test_a_format_that_cannot_work_says_why(pasted, cause):
    with pytest.raises(InputError, match=cause):
        compile_format(pasted)
