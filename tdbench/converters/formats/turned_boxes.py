"""Boxes with an angle: MSRA-TD500's own rows, and the `box-angle` edition of its evaluators."""

import numpy as np

from tdbench.converters.formats.rows import Rows
from tdbench.core.geometry import box_corners, turn_about_centre
from tdbench.core.regions import IGNORE_MARK, Bools, Floats, Region, RegionSet

LARGEST_ANGLE = np.pi + 1e-3


def look_like_td500(rows: Rows) -> Bools:
    spaced = np.array([separator == " " for separator in rows.separators], dtype=bool)
    angles = rows.column(6)
    # With commas, the row could be a triangle and a score.
    plausible = spaced | ((angles < 0).any() and _has_td500_fields(rows).all())
    return plausible & _has_td500_fields(rows) & (abs(angles) <= LARGEST_ANGLE)


def look_like_box_angle(rows: Rows) -> Bools:
    return (rows.lengths == 5) & (abs(rows.column(4)) <= LARGEST_ANGLE)


def read_td500_rows(rows: Rows, predictions: bool) -> RegionSet:
    rows.refuse(~_has_td500_fields(rows), "expected index, difficult (0 or 1), x, y, width, height, angle")
    boxes = rows.outlines(4, first=2).points.reshape(-1, 2, 2).cumsum(axis=1).reshape(-1, 4)
    return rows.region_set(_turned(rows, boxes, 6, (rows.column(1) == 1).tolist()), "td500")


def read_box_angle_rows(rows: Rows, predictions: bool) -> RegionSet:
    rows.refuse(rows.lengths < 5, "expected left, top, right, bottom, angle")
    ignored = [text == IGNORE_MARK for text in rows.texts_after(5)]
    regions = _turned(rows, rows.outlines(4).points.reshape(-1, 4), 4, ignored)
    if predictions and (rows.lengths > 5).all():
        rows.refuse(~np.isfinite(rows.column(5)), "the score is not finite")
        for region, score in zip(regions, rows.column(5).tolist(), strict=True):
            region.score = score
    return rows.region_set(regions, "box-angle")


def _has_td500_fields(rows: Rows) -> Bools:
    return (rows.lengths == 7) & ((rows.column(1) == 0) | (rows.column(1) == 1))


def _turned(rows: Rows, boxes: Floats, angle_place: int, ignored: list[bool]) -> list[Region]:
    angles = rows.column(angle_place)
    rows.refuse(abs(angles) > LARGEST_ANGLE, "the angle is not in radians")
    corners = turn_about_centre(box_corners(boxes), angles)
    return [
        Region(points, ignored=flag, angle=angle)
        for points, flag, angle in zip(corners, ignored, angles.tolist(), strict=True)
    ]
