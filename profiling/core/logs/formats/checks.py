"""Tests that tell formats of one shape apart, by what stands in the place of a host or client."""

import numpy as np

from profiling.core.logs.formats.fields import Field
from profiling.core.logs.formats.format import Found
from profiling.core.logs.scan.addresses import ADDRESS, INVALID, NAME, are_public, first_words
from profiling.core.logs.scan.bytes import COMMA
from profiling.core.logs.scan.lines import lengths


def begin_with_host(found: Found) -> np.ndarray:
    """Whether a virtual host stands before the client, and not a forwarded address.

    Other lines could often tell, but then a request would depend on the file that it came in.
    """
    data = found.lines.data
    fronts, kinds = first_words(data, found[Field.HOST])
    listed = data.take(fronts["end"], mode="clip") == COMMA
    may_be_forwarded = (kinds == ADDRESS) & are_public(data, fronts)
    if not found.has(Field.AGENT):  # Apache's virtual-host common format logs no port
        clients, client_kinds = first_words(data, found[Field.CLIENT])
        may_be_forwarded &= (client_kinds != NAME) & ~are_public(data, clients)
    return (kinds != INVALID) & ~listed & ~may_be_forwarded


def begin_with_address(found: Found) -> np.ndarray:
    """For the lines that do not `begin_with_host`."""
    return _are_valid(found, Field.FORWARDED) & _are_valid(found, Field.CLIENT)


def name_a_host(found: Found) -> np.ndarray:
    """Whether a host stands where the format has one."""
    return _are_valid(found, Field.HOST)


def name_an_endpoint(found: Found) -> np.ndarray:
    """A balancer always does. Another line that has as many words may have a dash there."""
    return lengths(found[Field.ENDPOINT]) > len("-")


def _are_valid(found: Found, field: Field) -> np.ndarray:
    return first_words(found.lines.data, found[field])[1] != INVALID
