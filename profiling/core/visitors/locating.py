"""A request's country: the one that its line names, or else its address's in a MaxMind DB file."""

from functools import lru_cache
from hashlib import file_digest
from pathlib import Path
from typing import Any

import numpy as np

from profiling.core.countries import country_numbers
from profiling.core.errors import InputError
from profiling.core.logs.requests import Requests


class CountryFile:
    def __init__(self, path: Path) -> None:
        import maxminddb

        with path.open("rb") as file:
            self.path, self.digest = path, file_digest(file, "sha256").hexdigest()[:16]
        self._damage = maxminddb.InvalidDatabaseError
        self._reader = maxminddb.open_database(path)

    def country_of(self, client: str) -> str:
        try:
            record: Any = self._reader.get(client)
        except ValueError:  # a client that is no address, or IPv6 in a file of IPv4
            return ""
        except self._damage as error:
            raise InputError(f"The file of countries, {self.path}, is damaged.") from error
        if not isinstance(record, dict):
            return ""
        # Most files nest the code as MaxMind's do. Others have it at the top.
        country = record.get("country_code") or record.get("country")
        code = country.get("iso_code") if isinstance(country, dict) else country
        return code if isinstance(code, str) else ""


def open_country_file(name: str) -> CountryFile:
    """It is opened again when it has been replaced."""
    from maxminddb import InvalidDatabaseError

    path = Path(name).expanduser()
    try:
        status = path.stat()
        return _opened(path, status.st_ino, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise InputError(f"The file of countries, {path}, cannot be read.") from error
    except (InvalidDatabaseError, ValueError) as error:
        raise InputError(f"The file of countries, {path}, is no .mmdb file.") from error


@lru_cache(maxsize=1)
def _opened(path: Path, *version: int) -> CountryFile:
    return CountryFile(path)


def locate(requests: Requests, file: CountryFile | None) -> np.ndarray:
    """Each request's place in `countries.CODES`. An address is looked up once."""
    named, clients = requests.country, requests.client
    if named.values.to_list() == [""]:
        countries = np.zeros(len(requests), np.int16)
    else:
        countries = country_numbers(named.values.to_list()).take(named.codes)
    if file is None:
        return countries
    rows = np.flatnonzero(countries == 0)
    asked, places = np.unique(clients.codes[rows], return_inverse=True)
    found = [file.country_of(client) for client in clients.values.gather(asked)]
    countries[rows] = country_numbers(found).take(places)
    return countries
