"""What a request asks for, judged from its URL alone."""

from enum import IntEnum, IntFlag, auto

import numpy as np
import polars as pl

from profiling.core.pages.urls import SEARCH_ENGINES


class Trait(IntFlag):
    EMBEDDED = auto()  # a browser fetches it to show a page
    ICON = auto()  # a browser fetches it even if all other assets are on another host
    FILE = auto()  # any other thing that is not a page
    FEED = auto()
    ROBOTS_TXT = auto()
    DOCUMENT = auto()  # a page that has no assets
    LOGIN = auto()
    ADMIN_LOGIN = auto()
    EXPLOIT = auto()  # a probe, unless the site really has it
    SECRET = auto()  # a probe whatever the answer
    API = auto()  # a page only if it behaves like one, as documentation may live there too
    COMMENT = auto()  # where comments and sign-ups are posted
    ADMIN = auto()  # only staff are served it
    MAYBE_ADMIN = auto()
    APP = auto()  # the code of a single-page app


class Sender(IntEnum):
    """What a referrer is."""

    NONE = 0
    SEARCH = 1
    CODE = 2  # a style sheet, a script or a service worker
    PAGE = 3


NOT_A_PAGE = Trait.EMBEDDED | Trait.ICON | Trait.FILE | Trait.FEED | Trait.ROBOTS_TXT

_EXTENSIONS = {
    Trait.EMBEDDED: "css js mjs png jpg jpeg jfif gif svg svgz webp avif bmp xbm woff woff2 ttf "
    "otf eot swf wasm axd cur htc apng heic heif jxl cjs scss less",
    Trait.ICON: "ico webmanifest",
    Trait.FILE: "map json xsl xslt mp3 mp4 m4a m4s m4v m3u8 mpd ts ogg ogv webm wav avi mov "
    "mpg mpeg flv wmv vtt tif tiff zip gz tgz bz2 xz 7z rar tar exe msi dmg pkg "
    "deb rpm apk iso jar class bin aac flac opus oga wma mkv 3gp glb gltf zst log",
    Trait.FEED: "rss atom rdf xml",
    Trait.DOCUMENT: "pdf txt doc docx xls xlsx ppt pptx odt ods rtf csv ps epub",
}
_BY_EXTENSION = {end: int(trait) for trait, ends in _EXTENSIONS.items() for end in ends.split()}

# Matched against the decoded path in lower case.
_PATHS = {
    Trait.EMBEDDED: r"^/_next/(?:image|static/)|/(?:get_?(?:image|img)\w*|\w*thumb(?:nail)?|captcha"
    r"|\w*iframe|load(?:-scripts|-styles)?|css|js)\.(?:php|as[hp]x)$",
    Trait.ICON: r"/(?:favicon|apple-touch-icon)[^/]*\.\w+$|^/browserconfig\.xml$",
    Trait.FILE: r"^\*$|^/(?:\.well-known|cdn-cgi|socket\.io|api/v\d+)/|/wp-json(?:/|$)"
    r"|/(?:admin-ajax|wp-cron|xmlrpc)\.php$|^/(?:graphql|(?:app-)?ads\.txt|humans\.txt)$",
    Trait.FEED: r"/(?:feed|rss2?|atom)(?:/|\.php|\.aspx)?$",
    Trait.ROBOTS_TXT: r"^/robots\.txt$",
    Trait.LOGIN: r"/(?:log-?[io]n|sign[-_]?in)(?:/|\.\w+)?$",
    Trait.ADMIN_LOGIN: r"/(?:wp-login|xmlrpc)\.php$|^/administrator/(?:index\.php)?$",
    Trait.EXPLOIT: r"/(?:[_\d]*phpmyadmin|pma/|phpunit/|(?:adminer|phpinfo|shell|c99|r57|wso)\.php)"
    r"|^/(?:actuator|boaform|hnap1|manager/html|solr/admin|wp-admin/setup-config)|wlwmanifest"
    r"|^/(?:server-status|_ignition/|_profiler/|telescope/requests|debug/default|cgi-bin/luci)"
    r"|\.(?:sql|bak|old|orig|swp)$",
    Trait.APP: r"^/(?:_next/static|_nuxt|_app/immutable)/|^/page-data/app-data\.json$"
    r"|^/(?:assets/index-|static/js/main\.)[\w-]{8}\.js$",
    Trait.API: r"^/(?:api|ajax|xhr|rest|_api)/|[/_-]ajax(?:[/_.-]|$)",
    Trait.COMMENT: r"comment|trackback|guestbook|contact|regist|sign-?up",
    Trait.ADMIN: r"/wp-admin/(?:$|(?:index|edit|post|admin|upload|plugin|theme|option|user|update"
    r"|tools|customize|nav-menus|widgets)(?:s|-new|-core|s-\w+|-comments|-tags)?\.php$)"
    r"|/node/\d+/edit$",
    Trait.MAYBE_ADMIN: r"^/(?:admin|backend|backoffice|umbraco|typo3)(?:/|\.php|$)",
    Trait.SECRET: r"/\.(?:env|git|svn|aws|ssh|htpasswd|ds_store|vscode|npmrc)(?:[/.]|$)"
    r"|/wp-config\.[^/-]*$|/etc/passwd(?:$|[^\w-])"
    r"|/wp-content/(?:plugins|themes)/[^/]+/(?:readme|license|changelog)\.(?:txt|md)$",
}
_QUERIES = {
    Trait.FILE: r"(?:^|&)(?:wc-ajax|rest_route|doing_wp_cron)=",
    Trait.FEED: r"(?:^|&)(?:feed=|format=(?:feed|rss|atom))",
    Trait.SECRET: r"(?:\.\.(?:/|%2f)){3}|union(?:\+|%20)+(?:all(?:\+|%20)+)?select|jndi(?::|%3a)",
}
# Pages about code, such as /wiki/Node.js or a file in a repository.
_NAMES = r"^/(?:wiki|tags?|topics?|questions/tagged)/[^/]*$|/blob/"
_IS_CODE = pl.col("path").str.contains(r"\.(?:css|m?js)$")
_JOOMLA_COMPONENT = r"option=com_(?:content|menus|modules|media|categories|installer|config)"


def traits_of(targets: pl.DataFrame) -> np.ndarray:
    path, query = pl.col("path"), pl.col("query")
    extension = path.str.replace(";.*", "").str.split(".").list.last()
    flags = [
        extension.replace_strict(_BY_EXTENSION, default=0),
        *(path.str.contains(pattern) * int(trait) for trait, pattern in _PATHS.items()),
        *(query.str.contains(pattern) * int(trait) for trait, pattern in _QUERIES.items()),
    ]
    in_joomla = path.str.starts_with("/administrator/") & query.str.contains(_JOOMLA_COMPONENT)
    flags.append(in_joomla * int(Trait.ADMIN))
    lowered = targets.select(pl.col("path", "query").str.to_lowercase())
    found = lowered.select(flag.cast(pl.Int16).alias(str(n)) for n, flag in enumerate(flags))
    traits = np.bitwise_or.reduce(found.to_numpy(), axis=1)
    traits[lowered.select(_IS_CODE & path.str.contains(_NAMES)).to_series().to_numpy()] &= ~int(
        Trait.EMBEDDED
    )
    traits[traits & Trait.ICON > 0] &= ~int(Trait.EMBEDDED | Trait.FEED)
    traits[traits & (NOT_A_PAGE | Trait.LOGIN) > 0] &= ~int(Trait.ADMIN)
    return traits


def senders_of(referrers: pl.DataFrame) -> np.ndarray:
    sender = (
        pl.when(~pl.col("is_url"))
        .then(int(Sender.NONE))
        .when(pl.col("host").str.contains(SEARCH_ENGINES))
        .then(int(Sender.SEARCH))
        .when(_IS_CODE, ~pl.col("path").str.contains(_NAMES))
        .then(int(Sender.CODE))
        .otherwise(int(Sender.PAGE))
    )
    return referrers.select(sender.cast(pl.Int8)).to_series().to_numpy()
