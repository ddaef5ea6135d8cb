"""Plane geometry on outlines, with y growing downwards."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from tdbench.core.regions import Bools, Floats

Shapes = NDArray[np.object_]


def signed_area(points: Floats) -> float:
    """Positive when the outline runs clockwise on screen."""
    x, y = points.T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1] + x[-1] * y[0] - x[0] * y[-1]) / 2


def box_corners(left: float, top: float, right: float, bottom: float) -> Floats:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], dtype=np.float64)


def bounds(points: Floats) -> Floats:
    """Left, top, right, bottom."""
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def turn_about_centre(points: Floats, angle: float) -> Floats:
    centre = points.mean(axis=0)
    cos, sin = np.cos(angle), np.sin(angle)
    return centre + (points - centre) @ np.array([[cos, sin], [-sin, cos]])


def polygons(outlines: Sequence[Floats]) -> Shapes:
    """Shapely polygons, unrepaired. An outline of one or two points becomes a flat polygon."""
    if not len(outlines):
        return np.empty(0, dtype=object)
    rings = [points if len(points) > 3 else points[[0, len(points) // 2, -1, 0]] for points in outlines]
    owner = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
    return shapely.polygons(shapely.linearrings(np.concatenate(rings), indices=owner))


def even_odd_fill(polygon: shapely.Polygon) -> shapely.Geometry:
    """What a self-crossing outline encloses an odd number of times.

    `shapely.make_valid` differs from this where edges lie on top of each other.
    """
    ring = shapely.get_coordinates(polygon)
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all([shapely.linestrings(ring)])]))
    probes = shapely.get_coordinates(shapely.point_on_surface(faces))
    crossings = _crossings(ring[None], probes[:, 1])[0]
    odd = (crossings < probes[:, :1]).sum(axis=1) % 2 == 1
    return shapely.union_all(faces[odd]) if odd.any() else shapely.Polygon()


def filled(outlines: Sequence[Floats]) -> Shapes:
    """Valid shapes for any outlines, by the even-odd rule."""
    shapes = polygons(outlines)
    for index in np.flatnonzero(~shapely.is_valid(shapes)):
        shapes[index] = even_odd_fill(shapes[index])
    return shapes


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """Elementwise quotient that is 0 where the denominator is."""
    return np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=denominator != 0)


def iou(first: Shapes, second: Shapes) -> Floats:
    """Elementwise intersection over union of valid shapes."""
    shared = shapely.area(shapely.intersection(first, second))
    return ratio(shared, shapely.area(first) + shapely.area(second) - shared)


def smallest_rectangle(points: Floats) -> Floats:
    """Corners of the minimum-area rectangle around the points."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(shapely.multipoints(points)))
    return corners[:4] if len(corners) > 4 else corners[[0, -1, -1, 0]]


def rasterise(outlines: Sequence[Floats], height: int, width: int) -> Bools:
    """One mask an outline: the cells whose centres it holds, by the even-odd rule."""
    longest = max(len(points) for points in outlines)
    rings = np.stack([points[np.minimum(np.arange(longest), len(points) - 1)] for points in outlines])
    crossings = _crossings(rings, np.arange(0.5, height, dtype=np.float64))
    outline, row, edge = np.nonzero(np.isfinite(crossings))
    column = np.ceil(crossings[outline, row, edge] - 0.5).clip(0, width).astype(np.intp)
    flips = np.zeros((len(outlines), height, width + 1), dtype=np.bool_)
    np.logical_xor.at(flips, (outline, row, column), True)
    return np.logical_xor.accumulate(flips, axis=2)[..., :width]


def _crossings(rings: Floats, heights: Floats) -> Floats:
    """The x at which each edge meets each height, as (ring, height, edge); infinite where it does not."""
    start, end = rings[:, None], np.roll(rings, -1, axis=1)[:, None]
    y = heights[None, :, None]
    meets = (start[..., 1] <= y) != (end[..., 1] <= y)
    slope = ratio(end[..., 0] - start[..., 0], end[..., 1] - start[..., 1])
    return np.where(meets, start[..., 0] + (y - start[..., 1]) * slope, np.inf)
