"""What detections' scores add: average precision, and the result at each minimum score."""

from collections.abc import Callable, Iterable

import numpy as np

from tdbench.core.regions import Bools, Floats
from tdbench.core.score import CurvePoint
from tdbench.evaluators.credit import Credit
from tdbench.evaluators.overlaps import Overlaps

_CURVE_POINTS = 101


def average_precision(scores: Floats, matched: Bools, labels: int) -> float:
    """The ICDAR 2015 script's: the precision at each match by falling score, summed, over the number of labels."""
    ranks = np.flatnonzero(matched[np.argsort(-scores, kind="stable")]) + 1
    return float((np.arange(1, len(ranks) + 1) / ranks).sum() / labels) if labels else 0.0


def spread_of_scores(scores: Floats) -> list[float]:
    """Every distinct score or, if they are many, those at each percentile."""
    ordered = np.unique(scores)
    if len(ordered) > _CURVE_POINTS:
        ordered = np.unique(np.quantile(scores, np.linspace(0, 1, _CURVE_POINTS), method="lower"))
    return ordered.tolist()


def trace_curve(
    match: Callable[[Overlaps], Credit], overlaps: Overlaps, scores: Floats, thresholds: Iterable[float]
) -> tuple[CurvePoint, ...]:
    """Each point is matched afresh, since dropping a detection can turn a split into a hit."""
    return tuple(CurvePoint(least, *match(overlaps.keeping(scores >= least)).rates()) for least in thresholds)
