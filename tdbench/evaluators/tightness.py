"""SIoU and TIoU (Liu et al., 2019): the ICDAR 2015 matches, credited by how tightly they fit."""

import numpy as np

from tdbench.core.geometry import ratio
from tdbench.core.regions import Floats
from tdbench.evaluators.credit import Credit
from tdbench.evaluators.iou import first_come, without_ignored
from tdbench.evaluators.overlaps import Overlaps

_MATCHING_IOU = 0.5
_TOLERATED_SHARE = 0.01


def siou(overlaps: Overlaps) -> Credit:
    return _credit_matches(overlaps.by_score(), np.ones((len(overlaps.g), 2)))


def tiou(overlaps: Overlaps) -> Credit:
    overlaps = overlaps.by_score()
    return _credit_matches(overlaps, overlaps.measure(_completeness_and_compactness))


def _credit_matches(overlaps: Overlaps, factors: Floats) -> Credit:
    credit, iou = without_ignored(overlaps), overlaps.iou
    matches = first_come(overlaps, credit, iou > _MATCHING_IOU)
    credit.award(overlaps.g[matches], overlaps.d[matches], *(iou[matches] * factors[matches].T))
    return credit


def _completeness_and_compactness(overlaps: Overlaps) -> Floats:
    label_area, detection_area = overlaps.gt.area[overlaps.g], overlaps.det.area[overlaps.d]
    cut = ratio(label_area - overlaps.intersection, label_area)
    foreign = ratio(_area_in_other_labels(overlaps), detection_area)
    shares = np.column_stack([cut, foreign])
    # Only self-crossing outlines leave these ranges, and the official script gives them nothing.
    impossible = np.column_stack([cut < -1e-9, (detection_area == 0) | (foreign > 1)])
    return np.where(impossible, 0, np.where(shares <= _TOLERATED_SHARE, 1, 1 - shares))


def _area_in_other_labels(overlaps: Overlaps) -> Floats:
    """For each pair that could match, the detection's area outside its label and inside others, ignored ones too.

    Where that is surely tolerated, an upper bound stands in for it.
    """
    g, d, shared = overlaps.g, overlaps.d, overlaps.intersection
    areas = overlaps.per_detection(shared)[d] - shared
    crowded = (areas > _TOLERATED_SHARE * overlaps.det.area[d]) & (overlaps.iou > _MATCHING_IOU)
    if len(pairs := np.flatnonzero(crowded & ~overlaps.gt.ignored[g])):
        from tdbench.core.shapes import filled, shared_area, unions

        detections, which = np.unique(d[pairs], return_inverse=True)
        touching = np.flatnonzero(np.isin(d, detections) & (shared > 0))
        text = unions(filled(overlaps.gt.outlines.take(g[touching])), d[touching])
        areas[pairs] = shared_area(text, filled(overlaps.det.outlines.take(detections)))[which] - shared[pairs]
    return areas
