"""The shape of a tree, before its profiles are measured and named."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

Branch: TypeAlias = "int | list[Branch]"
"""A leaf's number, or the branches below a parent."""


def leaves_of(branch: Branch) -> list[int]:
    if isinstance(branch, int):
        return [branch]
    return [leaf for child in branch for leaf in leaves_of(child)]


def parent_of(children: list[Branch]) -> Branch:
    """An only child needs no parent."""
    return children[0] if len(children) == 1 else children


def only(branches: Sequence[Branch], numbers: Mapping[int, int]) -> list[Branch]:
    """The branches with just these leaves, renumbered.

    >>> only([[0, 1], [2, 3], [4, 5]], {0: 0, 1: 1, 3: 2})
    [[0, 1], 2]
    """
    kept: list[Branch] = []
    for branch in branches:
        if isinstance(branch, int):
            kept += [numbers[branch]] if branch in numbers else []
        elif children := only(branch, numbers):
            kept.append(parent_of(children))
    return kept
