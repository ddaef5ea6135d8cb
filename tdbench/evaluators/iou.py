"""The ICDAR 2015 rule: each label takes the first free detection with IoU above a half.

Detections are tried by falling score, and in file order where scores tie or are absent.
"""

import numpy as np

from tdbench.core.geometry import ratio
from tdbench.core.regions import Bools, Ints
from tdbench.evaluators.credit import Credit
from tdbench.evaluators.overlaps import Overlaps


def icdar15(overlaps: Overlaps, iou: float = 0.5, ignore: float = 0.5) -> Credit:
    overlaps = overlaps.by_score()
    return credit_first_come(overlaps, without_ignored(overlaps, ignore), overlaps.iou > iou)


def without_ignored(overlaps: Overlaps, share: float = 0.5) -> Credit:
    """An empty credit sheet that leaves out ignored labels, and detections with over `share` inside one."""
    inside = ratio(overlaps.intersection, overlaps.det.area[overlaps.d]) > share
    return Credit(~overlaps.gt.ignored, overlaps.cared_detections(inside))


def credit_first_come(overlaps: Overlaps, credit: Credit, fits: Bools) -> Credit:
    matches = first_come(overlaps, credit, fits)
    credit.award(overlaps.g[matches], overlaps.d[matches])
    return credit


def first_come(overlaps: Overlaps, credit: Credit, fits: Bools) -> Ints:
    """The pairs that match when each cared label in turn takes the first free, cared detection that fits."""
    g, d = overlaps.g, overlaps.d
    fits = fits & credit.gt_cared[g] & credit.det_cared[d]
    matches = overlaps.exclusive(fits)
    contested = np.flatnonzero(fits & ~matches)
    last_label, used = -1, set()
    for pair, label, detection in zip(contested.tolist(), g[contested].tolist(), d[contested].tolist(), strict=True):
        if label != last_label and detection not in used:
            matches[pair] = True
            used.add(detection)
            last_label = label
    return np.flatnonzero(matches)
