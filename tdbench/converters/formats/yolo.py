"""Ultralytics' rows: a class, then a centre and size or an outline as shares of the image, then perhaps a
confidence, then perhaps a track's number."""

from typing import Any

import numpy as np

from tdbench.converters.formats.rows import Rows
from tdbench.core.errors import InputError
from tdbench.core.geometry import box_corners
from tdbench.core.regions import Floats, Region, RegionSet

# Turned boxes may reach out of the image.
_LOWEST, _HIGHEST = -0.5, 1.5


def looks_like(rows: Rows) -> bool:
    if not len(rows) or set(rows.separators) != {" "} or any(rows.rests) or (rows.lengths < 5).any():
        return False
    first_four = np.array([rows.column(place) for place in range(1, 5)])
    return bool(not (rows.column(0) % 1).any() and _are_shares(first_four).all() and (first_four % 1).any())


def _are_shares(values: Floats) -> Any:
    return (values >= _LOWEST) & (values <= _HIGHEST)


def read_rows(rows: Rows, predictions: bool) -> RegionSet:
    """The points are still shares."""
    rows.refuse(rows.lengths < 5, "expected a class and at least four numbers")
    numbers = rows.lengths - 1 - (predictions and _are_tracked(rows))
    scored = numbers % 2 == 1
    if scored.any():
        rows.refuse(scored != (2 * scored.sum() > len(rows)), "only some rows end in a confidence")
    outlines = rows.outlines(numbers - scored, first=1)
    rows.refuse(~_are_shares(outlines.bounds).all(axis=1), "YOLO's coordinates are shares of the image, from 0 to 1")
    if predictions:
        _refuse_repeats(rows)
    if (classes := len(set(rows.column(0).tolist()))) > 1:
        rows.warnings.append(f"all {classes} classes count as text")
    scores = rows.column(numbers).tolist() if scored.any() else [None] * len(rows)
    regions = [Region(_outline(points), score=score) for points, score in zip(outlines.split(), scores, strict=True)]
    return rows.region_set(regions, "yolo")


def _outline(points: Floats) -> Floats:
    return box_corners((points[0] + points[1] * [[-0.5], [0.5]]).ravel()) if len(points) == 2 else points


def _are_tracked(rows: Rows) -> bool:
    last = rows.column(rows.lengths - 1)
    whole = (rows.lengths > 5) & (last >= 1) & (last % 1 == 0)
    if len(rows) and whole.all() and last.max() == 1 and (rows.lengths % 2 == 1).all():
        raise InputError(f"{rows.where(0)}: the last two numbers could be a point, or a confidence and a track")
    return bool(len(rows) and whole.all() and last.max() > 1)


def _refuse_repeats(rows: Rows) -> None:
    seen: dict[tuple[int, str], int] = {}
    repeated = [
        seen.setdefault(key, row) != row for row, key in enumerate(zip(rows.file.tolist(), rows.heads, strict=True))
    ]
    rows.refuse(np.array(repeated, dtype=bool), "the row comes twice; Ultralytics appends, so save into a new folder")
