"""Boxes with an angle: MSRA-TD500's own rows, and the `box-angle` edition of its evaluators."""

import math

from tdbench.converters.formats.rows import IGNORE_MARK, Row
from tdbench.core.errors import InputError
from tdbench.core.geometry import box_corners, turn_about_centre
from tdbench.core.regions import Region, as_points


def looks_like_td500(row: Row) -> bool:
    return row.separator == " " and len(row.numbers) == 7 and row.numbers[1] in "01" and _is_angle(row, 6)


def looks_like_box_angle(row: Row) -> bool:
    return len(row.numbers) == 5 and _is_angle(row, 4)


def read_td500_row(row: Row) -> Region:
    if len(row.numbers) != 7 or row.numbers[1] not in ("0", "1"):
        raise InputError(f"{row.where}: expected index, difficult (0 or 1), x, y, width, height, angle")
    corner, size = as_points(row.numbers[2:6], row.where)
    return _turned_box(row, (*corner, *(corner + size)), 6, ignored=row.numbers[1] == "1")


def read_box_angle_row(row: Row) -> Region:
    if len(row.numbers) < 5:
        raise InputError(f"{row.where}: expected left, top, right, bottom, angle")
    box = tuple(as_points(row.numbers[:4], row.where).flat)
    return _turned_box(row, box, 4, ignored=row.text_after(5) == IGNORE_MARK)


def _is_angle(row: Row, column: int) -> bool:
    return abs(float(row.numbers[column])) <= math.pi + 1e-3


def _turned_box(row: Row, box: tuple[float, ...], angle_column: int, ignored: bool) -> Region:
    angle = float(row.numbers[angle_column])
    if not _is_angle(row, angle_column):
        raise InputError(f"{row.where}: the angle {angle:g} is not in radians")
    return Region(turn_about_centre(box_corners(*box), angle), ignored=ignored, angle=angle)
