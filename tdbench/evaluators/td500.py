"""MSRA-TD500: the ICDAR 2015 rule on boxes turned upright, whose angles must also agree."""

import numpy as np

from tdbench.core.geometry import bounds, box_corners, smallest_rectangle, turn_about_centre
from tdbench.core.regions import Region
from tdbench.evaluators.credit import Credit
from tdbench.evaluators.iou import icdar15
from tdbench.evaluators.overlaps import Overlaps

_MAX_ANGLE_GAP = np.pi / 8


def td500(overlaps: Overlaps) -> Credit:
    sides = overlaps.gt, overlaps.det
    # A stated angle is comparable only with another stated one: derived angles are folded into ±45°.
    stated = all(region.angle is not None for side in sides for region in side.regions)
    upright = Overlaps(*([[_upright(region, stated) for region in image] for image in side.images] for side in sides))
    gt_angles, det_angles = (np.array([region.angle for region in side.regions]) for side in (upright.gt, upright.det))
    return icdar15(upright, abs(gt_angles[upright.g] - det_angles[upright.d]) < _MAX_ANGLE_GAP)


def _upright(region: Region, use_stated_angle: bool) -> Region:
    corners, angle = region.points, region.angle
    if angle is None or not use_stated_angle:
        corners = smallest_rectangle(corners)
        across, down = corners[1] - corners[0]
        angle = (np.arctan2(down, across) + np.pi / 4) % (np.pi / 2) - np.pi / 4
    # Rounding restores the stated box exactly, so that ties fall as they do in the official script.
    box = bounds(turn_about_centre(corners, -angle)).round(6)
    return Region(box_corners(*box), ignored=region.ignored, score=region.score, angle=angle)
