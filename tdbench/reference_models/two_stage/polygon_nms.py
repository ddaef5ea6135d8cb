from collections.abc import Sequence

import numpy as np
import shapely

from tdbench.core.regions import Floats
from tdbench.core.shapes import filled, iou


def polygon_nms(outlines: Sequence[Floats], scores: Floats, threshold: float) -> list[int]:
    """Indices of the outlines that no better one overlaps by more than `threshold` IoU, best first."""
    shapes = filled(outlines)
    tree = shapely.STRtree(shapes)
    waiting, kept = shapely.area(shapes) > 0, []
    for index in np.argsort(-scores, kind="stable").tolist():
        if waiting[index]:
            kept.append(index)
            waiting[index] = False
            rivals = tree.query(shapes[index])
            rivals = rivals[waiting[rivals]]
            waiting[rivals] = iou(shapes[[index]], shapes[rivals]) <= threshold
    return kept
