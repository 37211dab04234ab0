"""False and missed changes: python -m benchmarks.studies.changes"""

from datetime import timedelta

import numpy as np

from tests.support.traffic import MONDAY, changes_in, restless

GROUPS = 12
SIZES = (50, 500, 5000)  # sessions a day
RESTLESSNESS = {  # how much days differ, and how much of that lasts to the next day
    "Chance only": (0, 0),
    "Days differ by 30%": (0.3, 0),
    "and half lasts": (0.3, 0.5),
    "and four fifths last": (0.3, 0.8),
    "By 50%, and nine tenths last": (0.5, 0.9),
}
CALM, WANDERING = (0.1, 0), (0.3, 0.8)
MOVES = {  # the group's traffic before and after, and the site's restlessness
    "Appears": (0, 1, CALM),
    "Goes": (1, 0, CALM),
    "Triples": (1, 3, CALM),
    "Doubles": (1, 2, CALM),
    "Halves": (1, 0.5, CALM),
    "Goes, while all wander": (1, 0, WANDERING),
    "Triples, while all wander": (1, 3, WANDERING),
    "Doubles, while all wander": (1, 2, WANDERING),
}
CHANGE_DAY, TRIALS = 28, 10


def false_changes(daily, spread, correlation):
    """In a year: three stretches of 122 days."""
    rates = (restless(122, GROUPS, daily, spread, correlation, seed) for seed in range(3))
    return sum(len(changes_in(each, seed)) for seed, each in enumerate(rates))


def days_to_notice(daily, before, after, restlessness, seed):
    """For a group with 8% of the sessions; None if not in four weeks."""
    rates = restless(2 * CHANGE_DAY, GROUPS, daily, *restlessness, seed)
    rates[:, GROUPS // 2] *= np.where(np.arange(len(rates)) < CHANGE_DAY, before, after)
    noticed = (change.day for group, change in changes_in(rates, seed) if group == GROUPS // 2)
    first = min((day for day in noticed if (day - MONDAY).days >= CHANGE_DAY), default=None)
    return first and (first - (MONDAY + timedelta(CHANGE_DAY))).days + 1


def main():
    print("| False changes a year |", " | ".join(map(str, SIZES)), "|")
    for label, restlessness in RESTLESSNESS.items():
        print(f"| {label} |", *(f"{false_changes(n, *restlessness)} |" for n in SIZES), flush=True)
    print("| Days to notice (times found) |", " | ".join(map(str, SIZES)), "|")
    for label, move in MOVES.items():
        trials = ([days_to_notice(n, *move, seed) for seed in range(TRIALS)] for n in SIZES)
        found = ([days for days in each if days] for each in trials)
        cells = (f"{np.median(days):.0f} ({len(days)})" if days else "– (0)" for days in found)
        print(f"| {label} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
