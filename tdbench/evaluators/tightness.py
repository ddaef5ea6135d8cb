"""SIoU and TIoU (Liu et al., 2019): the ICDAR 2015 matches, credited by how tightly they fit."""

import numpy as np
import shapely

from tdbench.core.geometry import ratio
from tdbench.core.regions import Floats, Ints
from tdbench.evaluators.credit import Credit
from tdbench.evaluators.iou import match_in_order
from tdbench.evaluators.overlaps import Overlaps

_TOLERATED_SHARE = 0.01


def siou(overlaps: Overlaps) -> Credit:
    credit, matches = match_in_order(overlaps)
    credit.award(overlaps.g[matches], overlaps.d[matches], overlaps.iou[matches], overlaps.iou[matches])
    return credit


def tiou(overlaps: Overlaps) -> Credit:
    credit, matches = match_in_order(overlaps)
    g, d, iou = overlaps.g[matches], overlaps.d[matches], overlaps.iou[matches]
    label_area, detection_area = overlaps.gt.area[g], overlaps.det.area[d]
    cut = ratio(label_area - overlaps.intersection[matches], label_area)
    foreign = ratio(_area_in_other_labels(overlaps, matches), detection_area)
    # Only self-crossing outlines leave these ranges, and the official script gives them nothing.
    recall = np.where(cut < -1e-9, 0, iou * _penalty(cut))
    precision = np.where((detection_area == 0) | (foreign > 1), 0, iou * _penalty(foreign))
    credit.award(g, d, recall, precision)
    return credit


def _penalty(share: Floats) -> Floats:
    return np.where(share <= _TOLERATED_SHARE, 1, 1 - share)


def _area_in_other_labels(overlaps: Overlaps, matches: Ints) -> Floats:
    """How much of each matched detection lies outside its label and inside others, ignored ones too."""
    match_of = np.full(len(overlaps.det), -1)
    match_of[overlaps.d[matches]] = np.arange(len(matches))
    intruding = (match_of[overlaps.d] >= 0) & (overlaps.intersection > 0)
    intruding[matches] = False
    neighbours: dict[int, list[int]] = {}
    for match, label in zip(match_of[overlaps.d[intruding]].tolist(), overlaps.g[intruding].tolist(), strict=True):
        neighbours.setdefault(match, []).append(label)

    labels, crowded = overlaps.gt.even_odd, matches[list(neighbours)]
    others = np.array([shapely.union_all(labels[group]) for group in neighbours.values()], dtype=object)
    foreign = shapely.difference(others, labels[overlaps.g[crowded]])
    areas = np.zeros(len(matches))
    areas[list(neighbours)] = shapely.area(shapely.intersection(foreign, overlaps.det.even_odd[overlaps.d[crowded]]))
    return areas
