"""Total-Text's official DetEval for polygons, with the quirks that move its score."""

import numpy as np

from tdbench.core.geometry import ratio
from tdbench.evaluators.credit import Credit
from tdbench.evaluators.many_to_one import SCATTER_CREDIT, free_groups, pairs_per_region, sum_in_order
from tdbench.evaluators.overlaps import Overlaps


def totaltext(overlaps: Overlaps, tr: float, tp: float) -> Credit:
    gt, det = overlaps.gt, overlaps.det
    g, d, shared = overlaps.g, overlaps.d, overlaps.zero_buffered_intersection
    credit = Credit(~gt.ignored, overlaps.cared_detections(shared / (det.area[d] + 1) > 0.5))
    cared = credit.gt_cared[g] & credit.det_cared[d]
    g, d, shared = g[cared], d[cared], shared[cared]
    recall, precision = ratio(shared, gt.area[g]).round(2), ratio(shared, det.area[d]).round(2)

    # One to one. The detection that covers the label need not be the one that lies inside it.
    covers, inside = (
        passes & (pairs_per_region(g, passes, len(gt))[g] == 1) & (pairs_per_region(d, passes, len(det))[d] == 1)
        for passes in (recall > tr, precision > tp)
    )
    one_to_one = covers & np.isin(g, g[inside])
    credit.award(g[one_to_one], d[one_to_one])

    splits = (precision >= tp) & (pairs_per_region(g, recall > 0, len(gt))[g] >= 2)
    for label, pairs in free_groups(g, d, splits, credit.gt_matched, credit.det_matched):
        if sum_in_order(recall[pairs]) >= tr:
            each = 1 if len(pairs) == 1 else SCATTER_CREDIT
            credit.award(label, d[pairs], each, each)

    # The official script compares recall with tp here, not with tr.
    merges = (recall >= tp) & (pairs_per_region(d, precision > 0, len(det))[d] >= 2)
    for detection, pairs in free_groups(d, g, merges, credit.det_matched, credit.gt_matched):
        if sum_in_order(precision[pairs]) >= tp and (len(pairs) > 1 or recall[pairs[0]] >= tr):
            each = 1 if len(pairs) == 1 else SCATTER_CREDIT
            credit.award(g[pairs], detection, each, each)
    return credit
