"""The search engines and AI companies whose crawlers are told apart, and the visitors they send."""

from collections.abc import Mapping
from typing import NamedTuple

SEARCH, AI = "search", "ai"
INDEXES, TRAINS, ANSWERS = "builds an index", "gathers training data", "fetches for a user"


class Operator(NamedTuple):
    name: str
    kind: str
    crawlers: Mapping[str, str]  # the word in each one's user agent, which is stored, and its job
    sources: str = ""  # a pattern for the whole source of a session that it sent


def _engine(name: str, sources: str, *crawlers: str) -> Operator:
    return Operator(name, SEARCH, dict.fromkeys(crawlers, INDEXES), sources)


OPERATORS = (
    _engine("Google", r"google(?:\.com)?|.*googlequicksearchbox", "Googlebot"),
    _engine("Bing", r"bing(?:\.com)?", "bingbot", "msnbot"),
    _engine("Yahoo", r"yahoo(?:\.com)?", "Slurp"),
    _engine("DuckDuckGo", r"duckduckgo(?:\.com)?", "DuckDuckBot"),
    _engine("Yandex", r"yandex(?:\.com)?|ya\.ru", "YandexBot", "YandexMobileBot"),
    _engine("Baidu", r"(?:m\.)?baidu(?:\.com)?", "Baiduspider"),
    _engine("Apple", "", "Applebot"),
    _engine("Seznam", r"(?:search\.)?seznam\.cz", "SeznamBot"),
    _engine("Naver", r"(?:m\.)?search\.naver\.com", "Yeti"),
    _engine("Qwant", r"(?:lite\.)?qwant\.com", "Qwantify", "Qwantbot"),
    _engine("Sogou", r"(?:m\.)?sogou\.com", "Sogou web spider"),
    _engine("360 Search", r"(?:m\.)?so\.com", "360Spider"),
    _engine("Petal", r"petalsearch\.com", "PetalBot"),
    _engine("Mojeek", r"mojeek\.com", "MojeekBot"),
    Operator(
        "OpenAI",
        AI,
        {"GPTBot": TRAINS, "OAI-SearchBot": INDEXES, "ChatGPT-User": ANSWERS},
        r"(?:chat\.)?(?:chatgpt|openai)(?:\.com)?",
    ),
    Operator(
        "Anthropic",
        AI,
        {"ClaudeBot": TRAINS, "Claude-SearchBot": INDEXES, "Claude-User": ANSWERS},
        r"claude(?:\.ai)?",
    ),
    Operator(
        "Perplexity",
        AI,
        {"PerplexityBot": INDEXES, "Perplexity-User": ANSWERS},
        r"perplexity(?:\.ai)?",
    ),
    Operator(
        "Google Gemini",
        AI,
        {"Gemini-Deep-Research": ANSWERS, "Google-NotebookLM": ANSWERS},
        r"gemini|(?:gemini|bard|notebooklm)\.google\.com",
    ),
    # It answers from Bing's index.
    Operator("Microsoft Copilot", AI, {}, r"copilot(?:\.microsoft\.com|\.com|\.cloud\.microsoft)?"),
    Operator(
        "Meta AI",
        AI,
        {"meta-externalagent": TRAINS, "meta-webindexer": INDEXES, "meta-externalfetcher": ANSWERS},
        r"meta\.ai",
    ),
    Operator("Mistral", AI, {"MistralAI-User": ANSWERS}, r"(?:chat\.)?mistral(?:\.ai)?"),
    Operator("Duck.ai", AI, {"DuckAssistBot": ANSWERS}, r"duck\.ai"),
    Operator("You.com", AI, {"YouBot": INDEXES}, r"you\.com"),
    Operator("Amazon", AI, {"Amazonbot": TRAINS}),
    Operator("ByteDance", AI, {"Bytespider": TRAINS}),
    Operator("Common Crawl", AI, {"CCBot": TRAINS}),
)
BY_NAME = {operator.name: operator for operator in OPERATORS}
BY_CRAWLER = {crawler: operator for operator in OPERATORS for crawler in operator.crawlers}
