import polars as pl
import pytest

from profiling.core.facts.channels import attribute
from profiling.core.sessions.attribution import campaign_tags


@pytest.mark.parametrize(
    ("referrer", "query", "channel", "source"),
    [
        ("", "", "direct", ""),
        ("google.com", "", "search", "google.com"),
        ("com.google.android.googlequicksearchbox", "", "search", None),
        ("google.com", "gclid=1", "paid", "google.com"),
        ("", "msclkid=1", "paid", ""),
        ("bing.com", "utm_source=bing&utm_medium=CPC", "paid", "bing"),
        ("", "utm_source=facebook&utm_medium=paid_social", "paid", "facebook"),
        ("tpc.googlesyndication.com", "", "paid", None),
        ("l.facebook.com", "fbclid=1", "social", None),
        ("t.co", "", "social", None),
        ("news.ycombinator.com", "", "social", None),
        ("", "utm_source=LinkedIn", "social", "LinkedIn"),
        ("gemini.google.com", "", "ai", None),
        ("perplexity.ai", "", "ai", None),
        ("", "utm_source=chatgpt.com", "ai", "chatgpt.com"),
        ("mail.google.com", "", "email", None),
        ("com.google.android.gm", "", "email", None),
        ("google.com", "utm_source=spring&utm_medium=email", "email", "spring"),
        ("docs.google.com", "", "referral", None),
        ("notreddit.com", "", "referral", None),
        ("dropbox.com", "", "referral", None),
        ("", "utm_source=partner", "referral", "partner"),
    ],
)
def test_a_session_has_the_channel_that_its_link_or_else_its_referrer_shows(
    referrer, query, channel, source
):
    heads = campaign_tags(pl.Series([query])).with_columns(referrer=pl.lit(referrer))
    assert attribute(heads).row(0)[:2] == (channel, referrer if source is None else source)
