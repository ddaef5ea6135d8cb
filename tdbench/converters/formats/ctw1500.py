"""CTW1500: rows of 32 numbers, and the XML of the 2020 release."""

from collections.abc import Iterator
from xml.etree import ElementTree

from tdbench.converters.formats.rows import IGNORE_MARK, Row
from tdbench.converters.sources import Source, image_id
from tdbench.core.errors import InputError
from tdbench.core.regions import Region, as_points

_ROW_LENGTH = 32


def looks_like_offsets(row: Row) -> bool:
    """Whether the row is a box and 14 offsets that span it, rather than a polygon of 16 points."""
    if len(row.numbers) != _ROW_LENGTH:
        return False
    points = as_points(row.numbers, row.where)
    size, offsets = points[1] - points[0], points[2:]
    slack = 2 + 0.1 * size
    return bool((abs(offsets.min(axis=0)) <= slack).all() and (abs(offsets.max(axis=0) - size) <= slack).all())


def read_offset_row(row: Row) -> Region:
    if len(row.numbers) < _ROW_LENGTH:
        raise InputError(f"{row.where}: a CTW1500 row has {_ROW_LENGTH} numbers, found {len(row.numbers)}")
    points = as_points(row.numbers[:_ROW_LENGTH], row.where)
    text = row.text_after(_ROW_LENGTH)
    return Region(points[0] + points[2:], text, text == IGNORE_MARK)


def read_xml(source: Source) -> Iterator[tuple[str, list[Region]]]:
    try:
        images = list(ElementTree.fromstring(source.data).iter("image"))
    except ElementTree.ParseError as error:
        raise InputError(f"{source.name}:{error.position[0]}: broken XML ({error})") from None
    if not images:
        raise InputError(f"{source.name}: no <image> element, so this is not CTW1500 XML")
    for image in images:
        regions = []
        for number, box in enumerate(image.iter("box"), start=1):
            points = as_points(box.findtext("segs", "").split(","), f"{source.name}: <segs> of box {number}")
            text = box.findtext("label", "").strip()
            regions.append(Region(points, text, text == IGNORE_MARK))
        yield image_id(source.name if len(images) == 1 else image.get("file", "")), regions
