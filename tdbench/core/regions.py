import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tdbench.core.errors import InputError
from tdbench.core.limits import MAX_COORDINATE, MAX_VERTICES

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

IGNORE_MARK = "###"


@dataclass(slots=True, eq=False)
class Region:
    """One labelled or detected piece of text."""

    points: Floats
    """Outline of shape (n, 2): x, y in stored pixels, in the order given."""
    text: str = ""
    ignored: bool = False
    score: float | None = None
    angle: float | None = None
    """Radians, where the file stated the region as a turned box."""


@dataclass(frozen=True, slots=True)
class ImageFile:
    path: Path
    size: tuple[int, int] | None = None
    """Width and height."""
    number: str | None = None
    """Its id in a COCO file."""


@dataclass
class RegionSet:
    """The labels or the predictions of a set of images, by image id."""

    regions: dict[str, list[Region]]
    files: dict[str, ImageFile] = field(default_factory=dict)
    format: str = "memory"
    warnings: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[Region]:
        return chain.from_iterable(self.regions.values())


def as_pairs(values: ArrayLike, where: str) -> Floats:
    """A flat or nested list of x, y coordinates as an array of points; `where` names it in errors."""
    try:
        points = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{where}: the outline is not a list of numbers") from None
    if not points.size or points.size % 2 or (points.ndim > 1 and points.shape[-1] != 2):
        raise InputError(f"{where}: expected x, y pairs, found numbers of shape {points.shape}")
    if points.ndim > 2 and points.size > 2 * max(points.shape[:-1]):
        raise InputError(f"{where}: expected one outline, found several, of shape {points.shape}")
    return points if points.ndim == 2 else points.reshape(-1, 2)


def as_polygon(item: ArrayLike, where: str) -> Floats:
    """As `as_pairs`, for an item of a program's list of polygons."""
    points = as_pairs(item, where)
    if len(points) > 2:
        return points
    if len(points) == 2 and np.ndim(item) < 3:
        raise InputError(f"{where}: two points are no polygon; give a box as its four corners")
    if np.ndim(item) == 1:
        raise InputError(f"{where}: a point is no polygon; give a list of polygons, even for one")
    # OpenCV traces a speck with so few points. Saved as they are, they could be read as a box.
    return points[[0, -1, -1, 0]]


def is_padding(points: Floats) -> bool:
    """Whether it is a row of zeros, with which a batch's arrays are filled up to one length.

    >>> is_padding(np.zeros((4, 2)))
    True
    """
    return not (points[0, 0] or points.any()) and len(points) <= MAX_VERTICES


def as_points(values: ArrayLike, where: str) -> Floats:
    """As `as_pairs`, and within the limits."""
    points = as_pairs(values, where)
    if len(points) > MAX_VERTICES:
        raise InputError(f"{where}: {len(points):,} vertices exceed the limit of {MAX_VERTICES:,}")
    if not abs(points).max() <= MAX_COORDINATE:
        raise InputError(f"{where}: coordinates must be finite and within ±{MAX_COORDINATE:,.0f}")
    return points


def as_score(value: Any, where: str) -> float | None:
    """Takes an array or tensor of one element too, as a column of scores gives."""
    if value is None:
        return None
    try:
        score = float(value.item() if hasattr(value, "item") else value)
    except (TypeError, ValueError, OverflowError, RuntimeError):
        raise InputError(f"{where}: the score is not one number") from None
    if not math.isfinite(score):
        raise InputError(f"{where}: the score is not finite")
    return score
