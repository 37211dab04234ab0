"""The values that a line can hold, and the names that servers and people give them."""

import re
from enum import IntEnum


class Field(IntEnum):
    OTHER = 0
    CLIENT = 1
    ENDPOINT = 2  # a client that always ends in a port, even after a bare IPv6 address
    FORWARDED = 3
    TIME = 4  # a whole time, or the time of day where there is a DATE
    DATE = 5
    REQUEST = 6  # GET /path HTTP/1.1
    METHOD = 7
    TARGET = 8
    QUERY = 9
    STATUS = 10
    HOST = 11
    REFERRER = 12
    AGENT = 13
    MESSAGE = 14  # a log line inside a syslog or Docker line
    TRAILING = 15  # whatever follows the last field of a layout, whose scanner needs it last


Meaning = tuple[Field, int]
"""What a name stands for, and its rank among that field's names."""

NAMES = {
    Field.CLIENT: """
        visitor visitor_id proxy_protocol_addr client_ip c_ip client_host remote_ip remote_addr
        remote_address client_addr client_address client_ip_address visitor_ip user_ip ip
        ip_address ip_addr source_ip src_ip source_address downstream_remote_address remote_host
        remote_hostname c_dns remote client client_id address addr user_id user session_id
        session""",
    Field.ENDPOINT: "clientaddr client_and_port",
    Field.FORWARDED: """
        http_x_forwarded_for x_forwarded_for cs(x_forwarded_for) forwarded_for xff http_xff
        request_x_forwarded_for proxy_add_x_forwarded_for http_cf_connecting_ip cf_connecting_ip
        http_true_client_ip true_client_ip http_x_real_ip x_real_ip real_ip original_ip""",
    Field.TIME: """
        start_utc start_local edge_start_timestamp time_iso8601 time_iso time_utc time_local ts
        @timestamp time_stamp timestamp(ms) date_time start_time time msec edge_end_timestamp
        event_time log_time access_time local_time request_date _time visited_at created_at
        request_time""",
    Field.DATE: "date date_local day",
    Field.REQUEST: "request request_line http_request",
    Field.METHOD: """
        request_method client_request_method cs_method http_method http_request_method req_method
        method verb""",
    Field.TARGET: """
        request_uri client_request_uri requestpath request_url req_uri req_url cs_uri_stem cs_uri
        url_original original_url http_url http_uri url page_url uri request_path url_path
        http_path path client_request_path document_uri page_path page""",
    Field.QUERY: "cs_uri_query query_string request_query url_query args query",
    Field.STATUS: """
        downstream_status edge_response_status sc_status status_code http_response_status_code
        http_status_code response_status_code status response_status response_code http_status
        http_code resp_status res_status response""",
    Field.HOST: """
        x_host_header request_host client_request_host cs_host cs(host) http_host vhost authority
        host server_name url_domain domain""",
    Field.REFERRER: """
        http_referer http_referrer cs(referer) cs(referrer) request_referer client_request_referer
        http_request_referrer referer referrer""",
    Field.AGENT: """
        http_user_agent cs(user_agent) request_user_agent client_request_user_agent req_user_agent
        user_agent_original user_agent http_agent http_ua agent ua""",
}
"""Where a line has several names of one field, the earliest here wins."""

SPELLED = {
    name: (field, rank) for field, names in NAMES.items() for rank, name in enumerate(names.split())
}
RANKED = {
    spelling: known
    for name, known in SPELLED.items()
    for spelling in (name.replace("_", ""), name.replace("user_agent", "useragent"), name)
} | SPELLED
"""With each name also as one word, which is how camelCase reads in lower case."""
NEEDS = {
    "visitor": {Field.CLIENT, Field.ENDPOINT, Field.FORWARDED},
    "time": {Field.TIME, Field.DATE},
    "URL": {Field.REQUEST, Field.TARGET},
}
"""What makes a request, and the fields that can give it."""


def plain(name: str) -> str:
    """A name as `NAMES` spells it.

    >>> plain(" cs(User-Agent)"), plain("Page URL")
    ('cs(user_agent)', 'page_url')
    """
    return "_".join(re.sub("[-./]", " ", name.lower()).split())


def fields_named(names: list[str], known: dict[str, Meaning] = RANKED) -> list[Field]:
    """The field of each column or variable. Only the best name of each field gets it."""
    ranked = [known.get(plain(name), (Field.OTHER, 0)) for name in names]
    fields = [Field.OTHER] * len(names)
    for column in sorted(range(len(names)), key=lambda column: ranked[column][1]):
        if ranked[column][0] not in fields:
            fields[column] = ranked[column][0]
    return fields


def lacking(fields: list[Field]) -> list[str]:
    """What a request needs and these fields do not give."""
    return [need for need, givers in NEEDS.items() if givers.isdisjoint(fields)]
