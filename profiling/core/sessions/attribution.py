"""The campaign that a page view's URL names."""

import polars as pl

from profiling.core.pages.urls import decode

UTM = ("source", "medium", "campaign", "term", "content")
MAX_TAG = 100
_SEPARATOR = "\t"
# Facebook's `fbclid` is on every link that it shows, paid or not.
_AD_CLICK = r"(?:^|[&;])(?:gclid|[gw]braid|dclid|gad_source|msclkid|t[tw]clid|yclid|li_fat_id)="


def campaign_tags(queries: pl.Series) -> pl.DataFrame:
    """Each query's `utm` values as one text, and whether it has the id of an `ad_click`.

    >>> tags = campaign_tags(pl.Series(["utm_campaign=May+sale&utm_source=news&gclid=7", "a=1"]))
    >>> tags["ad_click"].to_list(), split_tags(tags["utm"]).row(0)
    ([True, False], ('news', '', 'May sale', '', ''))
    """
    rows = queries.str.contains("(?i)utm_").arg_true()
    utm = pl.repeat("", len(queries), eager=True)
    if len(rows):
        tagged = queries.gather(rows).str.replace_all(r"[+\s]", " ")
        found = (tagged.str.extract(f"(?i)(?:^|[&;])utm_{name}=([^&]*)") for name in UTM)
        values = [decode(each.fill_null(""), _SEPARATOR).str.head(MAX_TAG) for each in found]
        joined = pl.select(pl.concat_str(map(pl.lit, values), separator=_SEPARATOR)).to_series()
        utm.scatter(rows, joined.str.strip_chars_end(_SEPARATOR))
    return pl.DataFrame(
        {"utm": utm.cast(pl.Categorical), "ad_click": queries.str.contains(_AD_CLICK)}
    )


def split_tags(utm: pl.Series) -> pl.DataFrame:
    """A column for each of `UTM`."""
    tags = utm.cast(pl.String).str.splitn(_SEPARATOR, len(UTM)).struct.rename_fields(UTM)
    return tags.struct.unnest().fill_null("")
