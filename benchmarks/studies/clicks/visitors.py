"""Who a visitor seems to be, and the site that they visit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

CHROME = "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{version}.0.0.0 Safari/537.36"
AGENTS = (
    f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {CHROME}",
    f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {CHROME} Edg/{{version}}.0.0.0",
    f"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) {CHROME}",
    f"Mozilla/5.0 (X11; Linux x86_64) {CHROME}",
)
GOOGLE = "https://www.google.com/"  # only ever a header's value


@dataclass(frozen=True)
class Site:
    name: str
    locations: str  # the body of its nginx `server`
    entrances: Sequence[str]  # where a search engine sends people

    @property
    def host(self) -> str:
        return f"www.{self.name}.test"

    @property
    def origin(self) -> str:
        return f"http://{self.host}"


@dataclass(frozen=True)
class Visitor:
    site: Site
    address: str
    agent: str
    seed: int  # its own, so that its choices do not depend on who else is about


def visitors(site: Site, seed: int) -> Iterator[Visitor]:
    """Each in another /24 of 198.18.0.0/15, the range reserved for benchmarks."""
    random = Random(f"{site.name} {seed}")
    for network in random.sample(range(512), 512):
        address = f"198.{18 + network // 256}.{network % 256}.{random.randint(2, 254)}"
        agent = random.choice(AGENTS).format(version=random.randint(153, 156))
        yield Visitor(site, address, agent, random.getrandbits(32))
