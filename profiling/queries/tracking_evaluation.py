"""Reading the tracker's evaluation at the thresholds that the admin picks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from profiling.core.streams.settings import ORDERS, SIMILARITIES
from profiling.models import trends as models
from profiling.models.runs import Run

if TYPE_CHECKING:
    from profiling.core.evaluation.tracking import Grid, TrackingEvaluation

TIE = 0.02  # in F1


def tracking_evaluation(run: Run) -> TrackingEvaluation | None:
    stored = models.TrackingEvaluation.objects.filter(run=run)
    return stored.values_list("result", flat=True).first()


def summary(result: TrackingEvaluation, precision: int, coverage: int) -> list[dict[str, Any]]:
    """A row for each order and similarity."""
    rows = []
    for order, order_label in ORDERS.items():
        scenario = result["scenarios"][order]
        active = scenario["active"]
        for similarity, label in SIMILARITIES.items():
            trial = scenario["trials"][similarity]
            hits = {
                "precision_hits": _hit_rate(trial["precision"]["any"], precision, active),
                "coverage_hits": _hit_rate(trial["coverage"]["any"], coverage, active),
            }
            rows.append({"order": order_label, "similarity": label, **hits, **trial["scores"]})
    return rows


def verdict(rows: list[dict[str, Any]]) -> str:
    """Whether the paper's claim holds here, by the mean F1 of recall and precision."""
    minpc, cosine = (
        np.mean([_f1(row) for row in rows if row["similarity"] == SIMILARITIES[name]])
        for name in ("minpc", "cosine")
    )
    figures = f"MinPC scores {minpc:.2f} and cosine {cosine:.2f}"
    if abs(minpc - cosine) < TIE:
        return f"{figures}: a tie. The paper's claim that MinPC does better does not show here."
    if minpc > cosine:
        return f"{figures}: MinPC does better here, as the paper claims."
    return f"{figures}: cosine does better here, against the paper's claim."


def _hit_rate(grid: Grid, least: int, active: Grid) -> float | None:
    hits = np.array(grid)[np.array(active, bool)] >= least
    return float(hits.mean()) if len(hits) else None


def _f1(row: dict[str, Any]) -> float:
    recall, precision = row["recall"], row["precision"]
    return 2 * recall * precision / (recall + precision) if recall and precision else 0.0
