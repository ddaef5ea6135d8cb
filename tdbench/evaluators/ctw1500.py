"""CTW1500's official rule, and the script that PSENet, PAN and ContourNet use instead.

Neither script knows ignored text, as the original labels have none. With labels that do, it is
handled as in ICDAR 2015.
"""

import numpy as np

from tdbench.evaluators.credit import Credit
from tdbench.evaluators.iou import without_ignored
from tdbench.evaluators.overlaps import Overlaps


def official(overlaps: Overlaps, iou: float) -> Credit:
    g, d, fit = overlaps.g, overlaps.d, overlaps.iou
    credit = without_ignored(overlaps)
    credit.det_cared &= overlaps.det.valid
    if dropped := int((overlaps.present & ~overlaps.det.valid).sum()):
        credit.warnings.append(f"{dropped} invalid detections were dropped, as the official CTW1500 script does")

    pairs = np.flatnonzero((fit > iou) & credit.det_cared[d] & (credit.gt_cared & overlaps.gt.valid)[g])
    pairs = pairs[np.lexsort((g[pairs], -fit[pairs], d[pairs]))]
    # Each detection has one choice, its best label; the first detection to choose a label gets it.
    choices = np.sort(pairs[np.unique(d[pairs], return_index=True)[1]])
    matches = choices[np.unique(g[choices], return_index=True)[1]]
    credit.award(g[matches], d[matches])
    return credit


def psenet(overlaps: Overlaps, iou: float) -> Credit:
    g, d = overlaps.g, overlaps.d
    credit = without_ignored(overlaps)
    pairs = np.flatnonzero((overlaps.iou >= iou) & credit.gt_cared[g] & credit.det_cared[d])
    # A label goes to the first detection that fits it; one that takes several labels scores once.
    taken = pairs[np.unique(g[pairs], return_index=True)[1]]
    matches = taken[np.unique(d[taken], return_index=True)[1]]
    credit.award(g[matches], d[matches])
    return credit
