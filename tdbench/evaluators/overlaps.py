"""Which labels and detections touch, and by how much.

A whole data set is one flat list a side, in image order and then file order. Pairs never span two
images, so a protocol can walk them without a loop over images.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely

from tdbench.core.geometry import Shapes, even_odd_fill, polygons, ratio
from tdbench.core.regions import Bools, Floats, Ints, Region


class Side:
    """All the labels, or all the detections."""

    def __init__(self, images: Sequence[Sequence[Region]]) -> None:
        self.images = images
        self.regions = [region for regions in images for region in regions]
        self.image = np.repeat(np.arange(len(images)), [len(regions) for regions in images])
        self.ignored = np.array([region.ignored for region in self.regions], dtype=bool)
        self.scores = np.array([region.score or 0 for region in self.regions], dtype=float)
        self.outlines = polygons([region.points for region in self.regions])
        self.bounds: Floats = shapely.bounds(self.outlines)
        # The shoelace area, in which the lobes of a self-crossing outline cancel, as in the official scripts.
        self.area: Floats = shapely.area(self.outlines)

    def __len__(self) -> int:
        return len(self.regions)

    @cached_property
    def valid(self) -> Bools:
        return shapely.is_valid(self.outlines)

    @cached_property
    def even_odd(self) -> Shapes:
        shapes = self.outlines.copy()
        shapes[~self.valid] = [even_odd_fill(outline) for outline in shapes[~self.valid]]
        return shapes

    @cached_property
    def zero_buffered(self) -> Shapes:
        shapes = self.outlines.copy()
        shapes[~self.valid] = shapely.buffer(shapes[~self.valid], 0)
        return shapes


class Overlaps:
    """Pair k joins label `g[k]` and detection `d[k]`. Pairs are sorted by label, then by detection."""

    def __init__(self, labels: Sequence[Sequence[Region]], detections: Sequence[Sequence[Region]]) -> None:
        self.gt, self.det = Side(labels), Side(detections)

    @cached_property
    def _pairs(self) -> tuple[Ints, Ints]:
        return _nearby_pairs(self.gt, self.det)

    @property
    def g(self) -> Ints:
        return self._pairs[0]

    @property
    def d(self) -> Ints:
        return self._pairs[1]

    @cached_property
    def intersection(self) -> Floats:
        """Areas shared by the even-odd fills."""
        return shapely.area(shapely.intersection(self.gt.even_odd[self.g], self.det.even_odd[self.d]))

    @cached_property
    def zero_buffered_intersection(self) -> Floats:
        areas = self.intersection.copy()
        repaired = ~(self.gt.valid[self.g] & self.det.valid[self.d])
        shapes = self.gt.zero_buffered[self.g[repaired]], self.det.zero_buffered[self.d[repaired]]
        areas[repaired] = shapely.area(shapely.intersection(*shapes))
        return areas

    @cached_property
    def iou(self) -> Floats:
        return ratio(self.intersection, self.gt.area[self.g] + self.det.area[self.d] - self.intersection)

    def cared_detections(self, inside: Bools) -> Bools:
        """Detections that lie inside no ignored label, given for each pair whether it lies inside."""
        cared = np.ones(len(self.det), dtype=bool)
        cared[self.d[inside & self.gt.ignored[self.g]]] = False
        return cared


def _nearby_pairs(first: Side, second: Side) -> tuple[Ints, Ints]:
    """Regions of one image whose bounds come within a pixel; inclusive boxes overlap from there on."""
    if not len(first) or not len(second):
        return np.empty(0, dtype=np.intp), np.empty(0, dtype=np.intp)
    # Laying the images side by side lets one tree serve them all.
    pitch = np.ptp(np.concatenate([first.bounds, second.bounds])) + 4
    first_boxes, second_boxes = (
        shapely.box(*(side.bounds + np.outer(side.image, [pitch, 0, pitch, 0]) + [0, 0, 1, 1]).T)
        for side in (first, second)
    )
    left, right = shapely.STRtree(second_boxes).query(first_boxes)
    order = np.lexsort((right, left))
    return left[order], right[order]
