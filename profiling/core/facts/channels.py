"""Where a session came from: its channel, source and campaign."""

import polars as pl

from profiling.core.pages.urls import SEARCH_ENGINES
from profiling.core.sessions.attribution import split_tags

CHANNELS = {
    "direct": "Direct",
    "search": "Search",
    "paid": "Paid",
    "social": "Social",
    "ai": "AI assistants",
    "email": "Email",
    "referral": "Other sites",
}
CHANNEL = pl.Enum(list(CHANNELS))


def _known_as(names: str, hosts: str) -> str:
    """A host with its subdomains, or a name as `utm_source` and app ids write it."""
    return (
        rf"^(?:{names})$|(?:^|\.)(?:{names})\.(?:com?\.)?[a-z]{{2,3}}$|^(?:com|org)\.(?:{names})\."
        rf"|(?:^|\.)(?:{hosts.replace('.', '[.]')})$"
    )


_PAID_MEDIUM = r"^(?:cp[acmv]|ppc|sem|ads?|display|banner|retargeting|paid.*|.*[-_ ](?:paid|cpc))$"
_AD_NETWORKS = _known_as(
    "adwords|googleadservices|googlesyndication|doubleclick|taboola|outbrain|criteo",
    "syndicatedsearch.goog|adsensecustomsearchads.com",
)
_ASSISTANTS = _known_as(
    "chatgpt|openai|perplexity|claude|deepseek|grok|phind|mistral",
    "gemini.google.com|bard.google.com|notebooklm.google.com|copilot.microsoft.com|copilot.com"
    "|copilot.cloud.microsoft|meta.ai|poe.com|you.com|duck.ai|kimi.com|chat.qwen.ai",
)
_ASSISTANT_NAMES = "^(?:gemini|copilot)$"  # as hosts, these are other companies'
_MAIL_MEDIUM = r"^(?:e[-_ ]?mail|mail|newsletter)"
_MAIL = (
    r"^(?:e-?mail|newsletter)$|(?:^|\.)(?:web)?mail\.[^.]+\."
    + "|"
    + _known_as(
        "gmail|mailchimp|substack-mail|fastmail",
        "outlook.live.com|outlook.office.com|outlook.office365.com|com.google.android.gm"
        "|list-manage.com",
    )
)
_SOCIAL_MEDIUM = r"^(?:social|sm$)"
_SOCIAL = "^(?:fb|ig|x)$|" + _known_as(
    "facebook|instagram|twitter|linkedin|reddit|pinterest|youtube|tiktok|threads|bsky|bluesky"
    "|mastodon|tumblr|snapchat|whatsapp|telegram|discord|quora|vk|weibo|xing",
    "t.co|x.com|fb.me|lnkd.in|youtu.be|t.me|news.ycombinator.com|lobste.rs|mastodon.social"
    "|plus.google.com|plus.url.google.com",
)
_SEARCH = SEARCH_ENGINES + "|^(?:google|bing|duckduckgo|yahoo|yandex|baidu|ecosia)$"
_NO_SEARCH = r"^(?:docs|drive|sites|groups|accounts|calendar|play|translate|meet)\.google\."


def attribute(heads: pl.DataFrame) -> pl.DataFrame:
    """Channel, source and campaign, from the `referrer`, `utm` and `ad_click` of first page views.

    >>> heads = {"referrer": ["google.com", "google.com", ""], "utm": ["", "", "chatgpt.com"]}
    >>> attribute(pl.DataFrame(heads | {"ad_click": [False, True, False]})).rows()
    [('search', 'google.com', ''), ('paid', 'google.com', ''), ('ai', 'chatgpt.com', '')]
    """
    keys = heads.select("referrer", "utm", "ad_click")
    distinct = keys.unique()
    referrer, tag = pl.col("referrer").cast(pl.String), pl.col("source")
    judged = distinct.hstack(split_tags(distinct["utm"])).select(
        *keys.columns,
        channel=_channel(referrer, tag.str.to_lowercase(), pl.col("medium").str.to_lowercase()),
        source=pl.when(tag != "").then(tag).otherwise(referrer).cast(pl.Categorical),
        campaign=pl.col("campaign").cast(pl.Categorical),
    )
    return keys.join(judged, on=keys.columns, how="left", maintain_order="left").drop(keys.columns)


def _channel(referrer: pl.Expr, tag: pl.Expr, medium: pl.Expr) -> pl.Expr:
    """The first rule that fits. What the link says of itself counts before where it was found."""

    def by_name(source: pl.Expr) -> list[tuple[str, pl.Expr]]:
        named = source.str.contains
        return [
            ("paid", named(_AD_NETWORKS)),
            ("ai", named(_ASSISTANTS) | named(_ASSISTANT_NAMES)),
            ("email", named(_MAIL)),
            ("social", named(_SOCIAL)),
            ("search", named(_SEARCH) & ~named(_NO_SEARCH)),
        ]

    rules = [
        ("paid", pl.col("ad_click") | medium.str.contains(_PAID_MEDIUM)),
        ("email", medium.str.contains(_MAIL_MEDIUM)),
        ("social", medium.str.contains(_SOCIAL_MEDIUM)),
        ("search", medium == "organic"),
        *by_name(tag),
        *by_name(referrer),
        ("referral", (tag != "") | (referrer != "")),
    ]
    found = (pl.when(fits).then(pl.lit(channel)) for channel, fits in rules)
    return pl.coalesce(*found, pl.lit("direct")).cast(CHANNEL)
