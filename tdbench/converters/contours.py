"""ContourNet's training label: the band just inside a text region's edge."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import distance_transform_edt

from tdbench.core.geometry import rasterise
from tdbench.core.regions import Bools, Floats

CONTOUR_WIDTH = 2
CONTOUR_MAP_SIZE = 48


def masks_in_boxes(outlines: Sequence[Floats], boxes: Floats, size: int) -> Bools:
    """For each outline, a `size` × `size` grid over its box, true inside the text."""
    if not len(outlines):
        return np.zeros((0, size, size), dtype=bool)
    scales = size / np.maximum(boxes[:, 2:] - boxes[:, :2], 1e-6)
    in_cells = [(points - box[:2]) * scale for points, box, scale in zip(outlines, boxes, scales, strict=True)]
    return rasterise(in_cells, size, size)


def contour_labels(outlines: Sequence[Floats], boxes: Floats, size: int = CONTOUR_MAP_SIZE) -> Bools:
    """For each outline, a `size` × `size` grid over its box, true within two cells of the outside.

    Where the box cuts the text, its border counts as the outside.
    """
    masks = np.pad(masks_in_boxes(outlines, boxes, size), ((0, 0), (1, 1), (1, 1)))
    # The padding keeps the grids apart, so one transform serves them all.
    distances = distance_transform_edt(masks.reshape(-1, size + 2)).reshape(masks.shape)
    return (masks & (distances <= CONTOUR_WIDTH))[:, 1:-1, 1:-1]
