"""MSRA-TD500: the ICDAR 2015 rule on boxes turned upright, whose angles must also agree."""

import numpy as np

from tdbench.core.geometry import bounds, box_corners, turn_about_centre
from tdbench.core.outlines import Outlines
from tdbench.core.regions import Floats
from tdbench.evaluators.credit import Credit
from tdbench.evaluators.iou import credit_first_come, without_ignored
from tdbench.evaluators.overlaps import Overlaps
from tdbench.evaluators.side import Side

_MAX_ANGLE_GAP = np.pi / 8


def td500(overlaps: Overlaps, iou: float) -> Credit:
    upright, gt_angles, det_angles = overlaps.once(_turned_upright)
    upright = upright.keeping(overlaps.present).by_score()
    aligned = abs(gt_angles[upright.g] - det_angles[upright.d]) < _MAX_ANGLE_GAP
    return credit_first_come(upright, without_ignored(upright), aligned & (upright.iou > iou))


def _turned_upright(overlaps: Overlaps) -> tuple[Overlaps, Floats, Floats]:
    # A stated angle is comparable only with another stated one: derived angles are folded into ±45°.
    stated = all(region.angle is not None for side in (overlaps.gt, overlaps.det) for region in side.regions)
    (gt, gt_angles), (det, det_angles) = _upright(overlaps.gt, stated), _upright(overlaps.det, stated)
    return Overlaps(gt, det), gt_angles, det_angles


def _upright(side: Side, use_stated_angles: bool) -> tuple[Side, Floats]:
    if use_stated_angles and (side.outlines.counts == 4).all():
        corners, angles = side.outlines.points.reshape(-1, 4, 2), np.array([region.angle for region in side.regions])
    else:
        from tdbench.core.shapes import smallest_rectangles

        corners = smallest_rectangles(side.outlines)
        across, down = (corners[:, 1] - corners[:, 0]).T
        angles = (np.arctan2(down, across) + np.pi / 4) % (np.pi / 2) - np.pi / 4
    # Rounding restores the stated box exactly, so that ties fall as they do in the official script.
    boxes = bounds(turn_about_centre(corners, -angles)).round(6)
    return side.redrawn(Outlines.of(box_corners(boxes))), angles
