"""Plane geometry on single outlines, with y growing downwards."""

from collections.abc import Sequence

import numpy as np

from tdbench.core.regions import Bools, Floats


def signed_area(points: Floats) -> float:
    """Positive when the outline runs clockwise on screen."""
    x, y = points.T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1] + x[-1] * y[0] - x[0] * y[-1]) / 2


def box_corners(box: Sequence[float] | Floats) -> Floats:
    """The corners of left, top, right, bottom, or of an array of such boxes."""
    boxes = np.asarray(box, dtype=np.float64)
    return boxes[..., [0, 1, 2, 1, 2, 3, 0, 3]].reshape(*boxes.shape[:-1], 4, 2)


def bounds(points: Floats) -> Floats:
    """Left, top, right, bottom of an outline, or of an array of equally long ones."""
    return np.concatenate([points.min(axis=-2), points.max(axis=-2)], axis=-1)


def turn_about_centre(points: Floats, angle: float | Floats) -> Floats:
    """Turn an outline, or each of an array of equally long ones by its own angle."""
    centre = points.mean(axis=-2, keepdims=True)
    cos, sin = np.cos(angle), np.sin(angle)
    return centre + (points - centre) @ np.stack([cos, sin, -sin, cos], axis=-1).reshape(*np.shape(angle), 2, 2)


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> Floats:
    """Elementwise quotient that is 0 where the denominator is."""
    return np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=denominator != 0)


def rasterise(outlines: Sequence[Floats], height: int, width: int) -> Bools:
    """One mask an outline: the cells whose centres it holds, by the even-odd rule."""
    longest = max(len(points) for points in outlines)
    rings = np.stack([points[np.minimum(np.arange(longest), len(points) - 1)] for points in outlines])
    start, end = rings[:, None], np.roll(rings, -1, axis=1)[:, None]
    y = np.arange(0.5, height)[None, :, None]
    outline, row, edge = np.nonzero((start[..., 1] <= y) != (end[..., 1] <= y))
    (x0, y0), (x1, y1) = start[outline, 0, edge].T, end[outline, 0, edge].T
    column = np.ceil(x0 + (row + 0.5 - y0) * ((x1 - x0) / (y1 - y0)) - 0.5).clip(0, width).astype(np.intp)
    flips = np.zeros((len(outlines), height, width + 1), dtype=np.bool_)
    np.logical_xor.at(flips, (outline, row, column), True)
    return np.logical_xor.accumulate(flips, axis=2)[..., :width]
