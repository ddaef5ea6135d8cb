"""Rows of boxes, quadrilaterals or polygons, as in the ICDAR competitions.

A row alone cannot say where its coordinates end, since a transcription may be a number or hold commas.
The other rows of the set settle that.
"""

import re
from collections.abc import Sequence

from tdbench.converters.formats.rows import IGNORE_MARK, Row
from tdbench.core.errors import InputError
from tdbench.core.geometry import box_corners
from tdbench.core.regions import Region, RegionSet, as_points

_ADELAIDET_SEPARATOR = "####"
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:,\d{3}){1,2}")
_NOT_FINITE = re.compile(r"[-+]?(?:nan|inf)\b", re.IGNORECASE)
# More inverted boxes than this suggest x, y, width, height rather than a detector's slips.
_INVERTED_SHARE = 0.05


def read_outline_rows(files: dict[str, list[Row]], predictions: bool, coordinates: int | None) -> RegionSet:
    """Read rows of `coordinates` numbers each, or of as many as they prove to have."""
    rows = [row for file in files.values() for row in file]
    counts = [coordinates] * len(rows) if coordinates else _coordinate_counts(rows, predictions)
    boxes = 2 * counts.count(4) > len(counts)
    _check_lengths(rows, counts, boxes)
    scored = predictions and all(len(row.numbers) > count for row, count in zip(rows, counts, strict=True))
    prefixed = all(row.rest.startswith(_ADELAIDET_SEPARATOR) for row in rows)

    regions, inverted = [], []
    for row, count in zip(rows, counts, strict=True):
        points = as_points(row.numbers[:count], row.where)
        if boxes:
            if (points[1] < points[0]).any():
                inverted.append(row.where)
            points = box_corners(*points.min(axis=0), *points.max(axis=0))
        text = row.text_after(count + scored)
        if predictions and not scored and _NOT_FINITE.fullmatch(text):
            raise InputError(f"{row.where}: the score is {text}")
        text = text.removeprefix(_ADELAIDET_SEPARATOR) if prefixed else text
        score = float(row.numbers[count]) if scored else None
        regions.append(Region(points, text, text == IGNORE_MARK, score))

    in_order = iter(regions)
    return RegionSet(
        {image: [next(in_order) for _ in file] for image, file in files.items()},
        format="box" if boxes else "quad" if set(counts) == {8} else "polygon",
        warnings=_report_inverted(inverted, len(rows)),
    )


def _coordinate_counts(rows: Sequence[Row], predictions: bool) -> list[int]:
    plain = {len(row.numbers) // 2 * 2 for row in rows if _ends_in_plain_text(row, predictions)}
    transcribed = any(row.rest for row in rows)
    with_last_field = sum(bool(row.rest) or len(row.numbers) % 2 for row in rows)
    shortest = min(plain, default=8)
    counts = []
    for row in rows:
        length = len(row.numbers)
        count = length // 2 * 2
        if row.rest:
            if count < shortest and not _ends_in_plain_text(row, predictions):
                raise InputError(
                    f"{row.where}: expected at least {shortest} coordinates, "
                    f"found {length} followed by {row.rest[:30]!r}"
                )
        elif not transcribed:
            if length % 2 and with_last_field < len(rows):
                _refuse_odd_one_out(rows, with_last_field)
        elif count < min(shortest, 8):
            raise InputError(f"{row.where}: expected at least {shortest} coordinates, found {length}")
        elif not predictions and not row.has_text_field and length >= shortest + 2:
            grouped = _GROUPED_DIGITS.fullmatch(row.text_after(shortest))
            if len(plain) == 1 and (grouped or length == shortest + 2):
                count = shortest
            elif length % 2 == 0 and with_last_field > 0.9 * len(rows):
                count = length - 2
        counts.append(count)
    return counts


def _ends_in_plain_text(row: Row, predictions: bool) -> bool:
    """Whether what follows the numbers is surely a transcription, and not coordinates after a slip."""
    rest, length = row.rest.strip(), len(row.numbers)
    scored = predictions and 0 <= float(row.numbers[-1]) <= 1 and not _NOT_FINITE.match(rest)
    if not rest or (length % 2 and not scored):
        return False
    return rest[0] in '"#' or row.separator not in rest or not any(map(str.isdigit, rest))


def _refuse_odd_one_out(rows: Sequence[Row], odd_rows: int) -> None:
    mostly_odd = 2 * odd_rows > len(rows)
    row = next(row for row in rows if len(row.numbers) % 2 != mostly_odd)
    others = "end in a score or text" if mostly_odd else "hold only x, y pairs"
    raise InputError(f"{row.where}: found {len(row.numbers)} numbers, but the other rows {others}")


def _check_lengths(rows: Sequence[Row], counts: Sequence[int], boxes: bool) -> None:
    # Contour tracers and Total-Text do hold one- and two-point outlines; sets of one fixed length do not.
    lengths = {count for count in counts if count >= 6}
    fewest = 4 if boxes else 2 if len(lengths) > 1 else min(lengths, default=4)
    for row, count in zip(rows, counts, strict=True):
        found = min(count, len(row.numbers))
        if found < max(fewest, count) or (boxes and count != 4):
            raise InputError(f"{row.where}: expected {fewest} coordinates, found {found}")


def _report_inverted(places: list[str], total: int) -> list[str]:
    if len(places) > _INVERTED_SHARE * total:
        raise InputError(
            f"{places[0]}: the box ends before it starts, as do {len(places) - 1} more; "
            "boxes must be left, top, right, bottom, not x, y, width, height"
        )
    return [f"{len(places)} inverted boxes were read as opposite corners (first at {places[0]})"] if places else []
