"""The table of protocols, and the step from their credit to a score."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from tdbench.core.score import Score
from tdbench.evaluators import ctw1500, icdar2013, iou, td500, tightness, totaltext
from tdbench.evaluators.credit import Credit
from tdbench.evaluators.overlaps import Overlaps

# Raised whenever a change here could move a score.
RULES_VERSION = 1


@dataclass(frozen=True)
class Protocol:
    match: Callable[..., Credit]
    thresholds: Mapping[str, float] = field(default_factory=dict)
    """The official value of each threshold that users may set."""


PROTOCOLS = {
    "icdar15": Protocol(iou.icdar15),
    "icdar13": Protocol(icdar2013.icdar13, {"tr": 0.8, "tp": 0.4}),
    "deteval": Protocol(icdar2013.deteval, {"tr": 0.8, "tp": 0.4}),
    "totaltext": Protocol(totaltext.totaltext, {"tr": 0.7, "tp": 0.6}),
    "ctw1500": Protocol(ctw1500.official),
    "ctw1500-psenet": Protocol(ctw1500.psenet),
    "td500": Protocol(td500.td500),
    "tiou": Protocol(tightness.tiou),
    "siou": Protocol(tightness.siou),
}


def apply_protocol(
    name: str, overlaps: Overlaps, thresholds: Mapping[str, float], inputs: Mapping[str, object]
) -> Score:
    """Score the overlaps. `inputs` describes how they were made, for the signature."""
    protocol = PROTOCOLS[name]
    settings = {key: thresholds.get(key, official) for key, official in protocol.thresholds.items()}
    credit = protocol.match(overlaps, **settings)
    labels, detections = int(credit.gt_cared.sum()), int(credit.det_cared.sum())
    recall = float(credit.recall.sum()) / labels if labels else 0.0
    precision = float(credit.precision.sum()) / detections if detections else 0.0
    choices = {**settings, **inputs, "v": RULES_VERSION}
    return Score(
        protocol=name,
        precision=precision,
        recall=recall,
        hmean=2 * precision * recall / (precision + recall) if precision + recall else 0.0,
        signature="|".join([name, *(f"{key}:{value}" for key, value in choices.items())]),
        gt_care=labels,
        det_care=detections,
        matched=int(credit.gt_matched.sum()),
        warnings=tuple(credit.warnings),
    )
