"""Turning what people type into the entries of rules, or refusing it with the reason.

An entry is stored in the spelling of what it is matched against, so matching stays plain.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network, summarize_address_range
from typing import Any

import polars as pl

from profiling.core.errors import InputError
from profiling.core.pages.urls import RESERVED_IN_QUERY, decode, plain_hosts
from profiling.core.patterns import matches
from profiling.core.rules import (
    ARROW,
    MAX_ENTRY_LENGTH,
    Rules,
    check_addresses,
    exact_text,
    exactly,
    written,
)
from profiling.core.visitors.masking import mask_agents

Hosts = Sequence[str]
"""Those that a site's logs name, busiest first, after an empty one if most lines name none."""

_SCHEME = re.compile(r"(?i)(?:[a-z*][a-z0-9+*-]*:)?//")
_HOST = re.compile(r"[a-z0-9_*-]+(?:\.[a-z0-9_*-]+)*")
# These tell `index.php` from `example.com`.
_FILE_ENDING = re.compile(
    r"(?i)\.(?:[sx]?html?|php\d?|as[hmp]x?|jspx?|cfm|cgi|do|action|pdf|txt|xml|json|csv|docx?|xlsx?"
    r"|pptx?|js|css|png|jpe?g|gif|svg|webp|ico|zip|gz|exe|mp[34]|rss)\*?$"
)
_SEPARATORS = re.compile(r"[,;\s]+")


def understand(name: str, typed: Iterable[str], rules: Rules, hosts: Hosts) -> tuple[Any, ...]:
    """The entries of the rule `name` that the typed ones mean. Those in `rules` stay as they are.

    >>> understand("exclude", ["https://www.example.com/caf%C3%A9/*", "help/*"], Rules(), ())
    ('example.com/café/*', '/help/*')
    """
    stored = {written(entry): entry for entry in getattr(rules, name)}
    read, entries = _readers(hosts)[name], []
    for text in filter(str.strip, typed):
        if text in stored or text.strip() in stored:
            entries.append(stored.get(text) or stored[text.strip()])
        elif name != "log_formats" and len(text) > 2 * MAX_ENTRY_LENGTH + len(ARROW) + 2:
            raise InputError(f"An entry can have at most {MAX_ENTRY_LENGTH} characters.")
        elif "\0" in text:
            raise InputError("Null characters are not allowed.")
        elif re.search(r"[\ud800-\udfff]", text):  # how a command is given bytes that are no text
            raise InputError("An entry must be text in UTF-8.")
        else:
            entries += read(text.strip())
    found = tuple(dict.fromkeys(entries))
    Rules(**{name: found})  # type: ignore[arg-type]  # raises if they pass a limit
    return found


def misspelt(rules: Rules, hosts: Hosts) -> list[str]:
    """Advice on entries that 0.2.0 stored as typed, and that may not do what was meant."""
    advice = []
    patterns = (*rules.exclude, *(pattern for pattern, _ in rules.merge))
    for name, entries in (("exclude", patterns), ("hosts", rules.hosts)):
        for text in entries:
            try:
                meant = " and ".join(_readers(list(filter(None, hosts)))[name](text))
            except InputError as error:
                advice.append(str(error))
            else:
                works_as = text.lower().removeprefix("www.") if name == "hosts" else text.lower()
                if meant.lower() != works_as:
                    advice.append(f"“{text}” may not do what was meant. Write “{meant}”.")
    if "*" in rules.people_agents:  # as "Count as people" stored the agent that is shown so
        advice.append('“*” makes every robot a person. For the agent shown as *, write “"*"”.')
    return advice


def _readers(hosts: Hosts) -> dict[str, Callable[[str], Sequence[Any]]]:
    return {
        "log_formats": _log_format,
        "exclude": lambda text: [_page_pattern(text, hosts)],
        "exclude_addresses": _addresses,
        "exclude_referrers": _referrers,
        "merge": partial(_merge, hosts=hosts),
        "hosts": _hosts,
        "keep_parameters": _parameters,
        "drop_parameters": _parameters,
        "people_agents": _agent,
        "robot_agents": _agent,
        "ignored_reasons": _SEPARATORS.split,
    }


def _log_format(text: str) -> list[str]:
    from profiling.core.logs.formats.pasted import compile_format  # slow to import

    text = text.replace("\r\n", "\n")
    compile_format(text)
    return [text]


def goal_pattern(text: str, hosts: Hosts) -> str:
    """To be matched against the names of pages, which leave out the busiest host.

    >>> goal_pattern("https://www.example.com/caf%C3%A9/*", ["example.com"])
    '/café/*'
    """
    if len(text) > MAX_ENTRY_LENGTH or not text.isprintable():
        raise InputError(f"A pattern is printable text of up to {MAX_ENTRY_LENGTH} characters.")
    host, local = _split_url(text, hosts)
    return ("" if _is_main(host, hosts) else host) + (local or "/")


def _is_main(host: str, hosts: Hosts) -> bool:
    """Whether its pages are named by their paths alone."""
    return not hosts or host == hosts[0] or _goes_unnamed(host, hosts)


def _page_pattern(text: str, hosts: Hosts) -> str:
    host, local = _split_url(text, hosts)
    if host and _goes_unnamed(host, hosts):
        if not local:
            raise InputError(f"The logs name no hosts, so “{text}” needs a path, like /admin/*.")
        return local
    return host + (local or "/*")


def _goes_unnamed(host: str, hosts: Hosts) -> bool:
    """Whether this must be the site's own name, which its logs leave out."""
    return "" in hosts and not matches(pl.Series(hosts), [host]).any()


def _merge(text: str, hosts: Hosts) -> list[tuple[str, str]]:
    sides = [side.strip() for side in re.split(f"{ARROW}|→|=>", text)]
    if len(sides) != 2 or not all(sides):
        raise InputError(f"Write “{text}” as a pattern, {ARROW} and one URL.")
    host, local = _split_url(sides[1], hosts)
    if "*" in host + local:
        raise InputError(f"“{sides[1]}” must be one page: a * after the arrow is not filled in.")
    is_main = _is_main(host, hosts)
    return [(_page_pattern(sides[0], hosts), ("" if is_main else host) + (local or "/"))]


def _split_url(text: str, hosts: Hosts) -> tuple[str, str]:
    """The host, and the path with its query, as pages are named. One of them may be empty."""
    _check_url(text)
    if len(text) > 2 and text[0] == text[-1] in "\"'":
        text = text[1:-1]
    scheme = _SCHEME.match(text)
    rest = text[scheme.end() :] if scheme else text
    first = re.split("[/?]", rest, maxsplit=1)[0]
    if (scheme and scheme[0] != "//") or _is_host(first, hosts):
        host, local = _host(first, text), rest.removeprefix(first)
        return host, _path(local) if local or not host else ""
    if text.startswith("*"):
        return "", _decoded(text)
    if text.startswith("?") or _FILE_ENDING.fullmatch(text) or ("=" in first and "/" not in text):
        return "", _decoded(f"*{text}")
    return "", _path(text)


def _check_url(text: str) -> None:
    if "#" in text:
        raise InputError(
            f"“{text}” has a #, and what follows one never reaches a log. Leave it out, or write "
            "%23 if it is part of the page's name."
        )
    if text.startswith("^") or text.endswith("$") or "\\" in text:
        raise InputError(
            f"“{text}” is not a pattern like /admin/*. Regular expressions and backslashes do not "
            "work here; * stands for anything."
        )
    if re.search(r"\s(?:/|https?://)|\*[,;|]\s*[/*]", text):
        raise InputError(f"“{text}” looks like several URLs. Put each on a line of its own.")


def _is_host(first: str, hosts: Hosts) -> bool:
    """Whether what stands before the first slash is a host, and not a folder or a file."""
    name = re.sub(r":\d+$", "", first.lower())
    if (name and name in hosts) or re.fullmatch(r"localhost|[\d.]{7,}", name):
        return True
    is_dotted = re.fullmatch(r"[\w*-]+(?:\.[\w*-]+)*\.(?:[^\W\d_]{2,}|xn--[\w-]+|\*)", name)
    # `*.map` is a kind of file, and `*.example.com` some hosts.
    is_ending = name.startswith("*") and name.count(".") == 1
    return bool(is_dotted) and not is_ending and not _FILE_ENDING.search(name)


def _path(local: str) -> str:
    path, mark, query = local.partition("?")
    return _decoded(re.sub(r"/(?:\.?/)+", "/", f"/{path}") + mark + query)


def _decoded(text: str) -> str:
    """As pages are named: decoded but for reserved characters, which are in upper case."""
    path, mark, query = text.partition("?")
    parts = decode(pl.Series([path])), decode(pl.Series([query]), RESERVED_IN_QUERY)
    return mark.join(part.str.normalize("NFC")[0] for part in parts)


def _host(authority: str, typed: str) -> str:
    """As hosts are named. Empty for one that says nothing, such as an address."""
    name = re.sub(r"^.*@|\.?(?::\d*)?$", "", authority.lower())
    if name.startswith("["):
        return ""
    with suppress(UnicodeError):  # browsers send the ASCII form
        name = re.sub(r"^\.", "*.", name).encode("idna").decode()
    if not _HOST.fullmatch(name):
        raise InputError(f"“{typed}” names no host like example.com.")
    return plain_hosts(pl.Series([name]))[0]


def _hosts(text: str) -> list[str]:
    found = []
    # A URL may hold commas.
    for typed in filter(None, re.split(r",?\s+" if "/" in text else _SEPARATORS, text)):
        rest = typed[scheme.end() :] if (scheme := _SCHEME.match(typed)) else typed
        host = _host(re.split("[/?#]", rest, maxsplit=1)[0], typed)
        if not host.strip("*."):
            raise InputError(
                f"“{typed}” names no host like example.com. An address, localhost and * count as "
                "none."
            )
        found.append(host)
    return found


def _referrers(text: str) -> list[str]:
    hosts = _hosts(text)
    for host in hosts:
        if "." not in host and "*" not in host:
            raise InputError(f"“{host}” is no whole host. Write {host}.com, or *{host}* for any.")
    return hosts


def _addresses(text: str) -> list[str]:
    found = []
    for typed in filter(None, _SEPARATORS.split(re.sub(r" ?([-/]) ?", r"\1", text))):
        try:
            networks = _networks(typed)
        except (ValueError, TypeError):
            raise InputError(f"“{typed}” is no address, and no range like 192.0.2.0/24.") from None
        found += [str(each[0] if each.num_addresses == 1 else each) for each in networks]
    check_addresses(tuple(found))
    return found


def _networks(typed: str) -> list[IPv4Network | IPv6Network]:
    if "-" in typed:
        first, last = map(ip_address, typed.split("-"))
        return list(summarize_address_range(first, last))
    if starred := re.fullmatch(r"((?:\d+\.){1,3})\*(?:\.\*){0,2}", typed):
        known = starred[1].count(".")
        typed = f"{starred[1]}{'.'.join('0' * (4 - known))}/{8 * known}"
    if with_port := re.fullmatch(r"\[(.+)\](?::\d+)?|([\d.]+):\d+", typed):
        typed = with_port[1] or with_port[2]
    network = ip_network(re.sub(r"%[^/]*", "", typed), strict=False)
    if isinstance(network, IPv6Network) and (mapped := network.network_address.ipv4_mapped):
        return [IPv4Network((mapped, network.prefixlen - 96))]
    return [network]


def _parameters(text: str) -> list[str]:
    """From `lang`, `lang, page`, `?lang=en` or a URL that has one parameter."""
    query = text.partition("?")[2] if "?" in text else text
    pairs = query.strip("&").split("&") if "=" in query else query.split(",")
    names = [pair.partition("=")[0].strip(" &") for pair in pairs]
    if "=" in query and len(names) > 1:
        raise InputError(f"“{text}” has several parameters. Put each that is meant on a line.")
    if not any(names) or any("/" in name for name in names):
        raise InputError(f"“{text}” names no parameter. Of /list?page=2, write page.")
    return [_decoded(f"?{name}")[1:] for name in names if name]


def _agent(text: str) -> list[str]:
    """As agents are shown: with single spaces, and a `*` for each address."""
    text = re.sub(r"(?i)^user-agent:\s+", "", " ".join(text.split()))
    exact = exact_text(text)
    shown = mask_agents(pl.Series([exact or text]))[0]
    if exact is None and shown == "*" != text:
        raise InputError(f"“{text}” is an address, not a user agent.")
    return [shown if exact is None else exactly(shown.strip())]
