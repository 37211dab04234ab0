"""Page identity: which host, path and parameters make one page."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from profiling.core.patterns import matches
from profiling.core.rules import Rules
from profiling.core.sessions.addresses import ADDRESS, mask_urls
from profiling.core.sessions.targets import MAX_PATH
from profiling.core.sessions.texts import decode
from profiling.core.sessions.verdicts import Verdicts

MAX_VALUE = 150
_TRACKING = (
    r"^(?:utm|mc|pk|mtm|piwik|matomo|hsa|gad|ga|vero|oly|at|aff)_|^_|clid$|braid$|campaign|^affil"
    r"|^(?:ref|referr?er|source|src|from|via|aff|mkt_tok|igshid|srsltid|cmpid|ito|trk|share|amp)$"
)
_SECRET = (
    r"token|secret|passw|pwd|session|sess_?id|auth(?:$|[^o]|oriz)|signature|nonce|csrf|xsrf|api_?key"
    r"|e_?mail|^(?:sid|key|sig|code|state|otp|jwt|hash|pass|pin|ticket|user|username|uid|phone)$"
)
# These repeat among visitors too, but say how a page is shown or reached, not which page it is.
_INCIDENTAL = (
    r"^(?:sort|order|dir|limit|offset|per_?page|filter|redirect|return|callback|search|keyword)"
    r"(?:$|[_\[-]|by|url|uri|to)|^(?:s|query|next|continue|ts|timestamp|time|cb|nocache|rand|random"
    r"|ver|version|replytocom|add-to-cart|print|preview|width|height|size|colou?r|currency)$"
)
_SECRET_VALUE = (
    rf"@|[0-9a-fA-F]{{20}}|[0-9a-zA-Z_]{{32}}|[0-9a-fA-F]{{8}}-[0-9a-fA-F]{{4}}-|^eyJ|{ADDRESS}"
)


@dataclass(frozen=True)
class Pages:
    """Requested URLs, before the site's verdicts say which of them are the same page."""

    rows: pl.DataFrame  # host, path
    parameters: pl.DataFrame  # page (one of the rows), path, name, value, eligible

    @classmethod
    def of(cls, rows: pl.DataFrame, hide_addresses: bool) -> "Pages":
        """`rows` holds host, path and query."""
        if hide_addresses:
            rows = rows.with_columns(mask_urls(rows["path"]))
        parameters = _split_queries(rows).with_columns(eligible=_may_name_a_page())
        if hide_addresses:
            parameters = parameters.with_columns(map(mask_urls, parameters["name", "value"]))
        return cls(rows.drop("query"), parameters)

    def naming(self, verdicts: Verdicts, rules: Rules) -> pl.DataFrame:
        """The parameters that are part of their page's URL, in the order in which it has them."""
        inferred = [f"{path}\n{name}" for path, name in verdicts.parameters]
        is_inferred = pl.format("{}\n{}", "path", "name").is_in(
            pl.Series(inferred, dtype=pl.String).implode()
        )
        names = self.parameters["name"]
        kept = is_inferred & pl.col("eligible") | matches(names, rules.keep_parameters)
        found = self.parameters.filter(kept & ~matches(names, rules.drop_parameters))
        return found.unique(["page", "name", "value"]).sort("page", "name", "value")

    def are_whole(self, verdicts: Verdicts, rules: Rules) -> np.ndarray:
        """For each row, whether its URL keeps every parameter that might have named its page."""
        eligible = self.parameters.filter("eligible")
        dropped = eligible.join(self.naming(verdicts, rules), on=["page", "name"], how="anti")
        whole = np.ones(len(self.rows), bool)
        whole[dropped["page"].to_numpy()] = False
        return whole

    def queries(self, naming: pl.DataFrame) -> pl.Series:
        """For each row, `?` and its naming parameters, or nothing."""
        joined = naming.group_by("page").agg(pl.format("{}={}", "name", "value").str.join("&"))
        empty = pl.repeat("", len(self.rows), eager=True)
        return empty.scatter(joined["page"], "?" + joined.to_series(1))

    def urls(self, verdicts: Verdicts, rules: Rules) -> pl.Series:
        local = self.rows["path"] + self.queries(self.naming(verdicts, rules))
        urls = self.rows["host"].replace(verdicts.bare_host, "") + local
        merged = urls
        for pattern, url in reversed(rules.merge):  # the first that fits wins
            merged = merged.set(matches(urls, [pattern]) | matches(local, [pattern]), url)
        return merged.alias("url").cast(pl.Categorical)


def _split_queries(rows: pl.DataFrame) -> pl.DataFrame:
    """Page, path, name and value of each parameter that has a value."""
    query = pl.col("query").str.replace_all("&amp;", "&").str.replace_all("+", " ", literal=True)
    pairs = (
        rows.with_row_index("page")
        .filter(pl.col("query") != "")
        .select("page", "path", pair=query.str.split("&"))
        .explode("pair")
        .with_columns(pl.col("pair").str.splitn("=", 2).struct.rename_fields(["name", "value"]))
        .unnest("pair")
        .filter(pl.col("value") != "")
    )
    return pairs.with_columns(decode(pairs["name"]), decode(pairs["value"].str.head(MAX_PATH)))


def _may_name_a_page() -> pl.Expr:
    name, path = pl.col("name").str.to_lowercase(), pl.col("path")
    # Drupal names pages with `q` at its front door; anywhere else it is what someone typed.
    is_search = (name == "q") & ~path.str.contains(r"^/$|/index\.php$")
    is_barred = name.str.contains(f"{_TRACKING}|{_SECRET}|{_INCIDENTAL}")
    value = pl.col("value")
    is_opaque = value.str.contains(f"{_SECRET_VALUE}|%[01]") | (value.str.len_chars() > MAX_VALUE)
    return ~(is_search | is_barred | is_opaque)
