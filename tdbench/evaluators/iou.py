"""The ICDAR 2015 rule: each label takes the first free detection with IoU above a half.

Detections are tried by falling score, and in file order where scores tie or are absent.
"""

import numpy as np

from tdbench.core.geometry import ratio
from tdbench.core.regions import Bools, Ints
from tdbench.evaluators.credit import Credit
from tdbench.evaluators.overlaps import Overlaps


def without_ignored(overlaps: Overlaps) -> Credit:
    """An empty credit sheet that leaves out ignored labels and detections lying mostly inside one."""
    inside = ratio(overlaps.intersection, overlaps.det.area[overlaps.d]) > 0.5
    return Credit(~overlaps.gt.ignored, overlaps.cared_detections(inside))


def match_in_order(overlaps: Overlaps, allowed: Bools | bool = True) -> tuple[Credit, Ints]:
    """An empty credit sheet and the pairs that match, among those `allowed`."""
    g, d = overlaps.g, overlaps.d
    credit = without_ignored(overlaps)
    candidates = np.flatnonzero((overlaps.iou > 0.5) & credit.gt_cared[g] & credit.det_cared[d] & allowed)
    candidates = candidates[np.lexsort((-overlaps.det.scores[d[candidates]], g[candidates]))]
    matches, last_label, used = [], -1, set()
    for pair, label, detection in np.column_stack([candidates, g[candidates], d[candidates]]).tolist():
        if label != last_label and detection not in used:
            matches.append(pair)
            used.add(detection)
            last_label = label
    return credit, np.array(matches, dtype=np.intp)


def icdar15(overlaps: Overlaps, allowed: Bools | bool = True) -> Credit:
    credit, matches = match_in_order(overlaps, allowed)
    credit.award(overlaps.g[matches], overlaps.d[matches])
    return credit
