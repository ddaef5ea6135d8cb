"""MMOCR's `HmeanIOUMetric`: ICDAR 2015's matching in file order, on outlines repaired in its own way."""

import numpy as np

from tdbench.core.geometry import ratio
from tdbench.core.outlines import Outlines
from tdbench.core.regions import Floats
from tdbench.evaluators.credit import Credit
from tdbench.evaluators.iou import credit_first_come
from tdbench.evaluators.overlaps import Overlaps

# Built as MMOCR builds them: rounding lets 0.9 in, and lifts 0.7 and 0.9 above a 32-bit score of the same name.
SEARCHED_SCORES = tuple(np.arange(0.3, 0.9, 0.1).tolist())
_THRESHOLD = 0.5
_AREA_GUARD = 1e-5
_NEAR_A_TIE = 0.005


def mmocr(overlaps: Overlaps) -> Credit:
    iou, inside = overlaps.measure(_iou_and_share_inside).T
    credit = _MMOCRCredit(~overlaps.gt.ignored, overlaps.cared_detections(inside > _THRESHOLD))
    return credit_first_come(overlaps, credit, iou > _THRESHOLD)


class _MMOCRCredit(Credit):
    def rates(self) -> tuple[float, float, float]:
        if self.gt_cared.any():
            return super().rates()
        silent = float(not self.det_cared.any())
        return silent, 1.0, silent


def _iou_and_share_inside(overlaps: Overlaps) -> Floats:
    shares = np.column_stack([overlaps.iou, overlaps.intersection / (overlaps.det.area[overlaps.d] + _AREA_GUARD)])
    deciding = np.where(overlaps.gt.ignored[overlaps.g], shares[:, 1], shares[:, 0])
    # Only for these pairs can MMOCR's repairs, 32-bit coordinates or order of operations change the outcome.
    doubtful = np.flatnonzero(~overlaps.both_valid | (abs(deciding - _THRESHOLD) < _NEAR_A_TIE))
    if len(doubtful):
        labels, detections = overlaps.gt.outlines, overlaps.det.outlines
        shares[doubtful] = _step_by_step(labels.take(overlaps.g[doubtful]), detections.take(overlaps.d[doubtful]))
    return shares


def _step_by_step(*sides: Outlines) -> Floats:
    import shapely

    from tdbench.core.shapes import polygons, shared_area, zero_buffered

    rounded = [Outlines(side.points.astype(np.float32).astype(np.float64), side.counts) for side in sides]
    labels, detections = (
        np.where(shapely.get_num_geometries(shapes) > 1, shapely.convex_hull(shapes), shapes)
        for shapes in map(zero_buffered, rounded)
    )
    shared, union = shared_area(labels, detections), shapely.area(shapely.union(labels, detections))
    return np.column_stack([ratio(shared, union), shared / (shapely.area(polygons(rounded[1])) + _AREA_GUARD)])
