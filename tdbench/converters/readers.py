"""The table of formats, and how one is recognised from content."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from tdbench.converters.formats import ctw1500, mmocr, totaltext, turned_boxes
from tdbench.converters.formats.outline_rows import read_outline_rows
from tdbench.converters.formats.rows import Row, split_rows
from tdbench.converters.sources import Source, image_id, load_sources
from tdbench.core.errors import InputError, look_up
from tdbench.core.regions import Region, RegionSet

T = TypeVar("T")
RowFiles = dict[str, list[Row]]


def _by_image(entries: Iterable[tuple[str, str, T]]) -> dict[str, T]:
    """Index (origin, image id, content) by image, refusing an image that comes twice."""
    contents: dict[str, T] = {}
    origins: dict[str, str] = {}
    for origin, image, content in entries:
        if image in contents:
            raise InputError(f"{origin}: image {image!r} is already described by {origins[image]}")
        contents[image], origins[image] = content, origin
    return contents


def _each_row(read_row: Callable[[Row], Region], name: str, files: RowFiles, predictions: bool) -> RegionSet:
    return RegionSet({image: list(map(read_row, rows)) for image, rows in files.items()}, format=name)


def _each_file(
    read_file: Callable[[Source], Iterable[tuple[str, list[Region]]]], name: str, sources: Sequence[Source]
) -> RegionSet:
    entries = ((source.name, *entry) for source in sources for entry in read_file(source))
    return RegionSet(_by_image(entries), format=name)


def _read_mmocr(sources: Sequence[Source]) -> RegionSet:
    entries = [(source.name, *entry) for source in sources for entry in mmocr.read_json(source)]
    files = {image: file for _, image, _, file in entries}
    return RegionSet(_by_image(entry[:3] for entry in entries), files, "mmocr")


ROW_FORMATS: dict[str, Callable[[RowFiles, bool], RegionSet]] = {
    "box": partial(read_outline_rows, coordinates=4),
    "quad": partial(read_outline_rows, coordinates=8),
    "polygon": partial(read_outline_rows, coordinates=None),
    "box-angle": partial(_each_row, turned_boxes.read_box_angle_row, "box-angle"),
    "td500": partial(_each_row, turned_boxes.read_td500_row, "td500"),
    "ctw1500": partial(_each_row, ctw1500.read_offset_row, "ctw1500"),
}
FILE_FORMATS: dict[str, Callable[[Sequence[Source]], RegionSet]] = {
    "ctw1500-xml": partial(_each_file, ctw1500.read_xml, "ctw1500-xml"),
    "totaltext": partial(_each_file, totaltext.read_text_edition, "totaltext"),
    "totaltext-mat": partial(_each_file, totaltext.read_mat, "totaltext-mat"),
    "mmocr": _read_mmocr,
}
FORMATS = {**ROW_FORMATS, **FILE_FORMATS}
_FORMAT_OF_SUFFIX = {".xml": "ctw1500-xml", ".mat": "totaltext-mat", ".json": "mmocr", ".gt": "td500"}


def read_regions(path: Path, format: str | None = None, predictions: bool = False) -> RegionSet:
    """Read a folder, zip archive or file, recognising its format unless one is named.

    In `predictions`, a number after the coordinates is a score; in labels it is a transcription.
    """
    if format:
        look_up(FORMATS, format, "format")
    sources, skipped = _of_one_kind(load_sources(path))
    format = format or _recognise_files(sources)
    if format in FILE_FORMATS:
        regions = FILE_FORMATS[format](sources)
    else:
        files = _by_image((source.name, image_id(source.name), split_rows(source)) for source in sources)
        rows = [row for file in files.values() for row in file]
        regions = ROW_FORMATS[format or _recognise_rows(rows, predictions)](files, predictions)
    if skipped:
        regions.warnings.append(f"{len(skipped)} files of another kind were skipped (first: {skipped[0].name})")
    return regions


def _of_one_kind(sources: list[Source]) -> tuple[list[Source], list[Source]]:
    """Split into the files of the commonest kind and the strays."""
    kinds: dict[str | None, list[Source]] = {}
    for source in sources:
        kinds.setdefault(_FORMAT_OF_SUFFIX.get(source.suffix), []).append(source)
    commonest, *others = sorted(kinds.values(), key=len, reverse=True) or [[]]
    return commonest, [source for kind in others for source in kind]


def _recognise_files(sources: Sequence[Source]) -> str | None:
    if sources and sources[0].suffix in _FORMAT_OF_SUFFIX:
        return _FORMAT_OF_SUFFIX[sources[0].suffix]
    first = next((source for source in sources if source.text.strip()), None)
    return "totaltext" if first and totaltext.looks_like_text_edition(first) else None


def _recognise_rows(rows: Sequence[Row], predictions: bool) -> str:
    sample = rows[:: len(rows) // 50 + 1]

    def most(test: Callable[[Row], bool]) -> bool:
        return 2 * sum(map(test, sample)) > len(sample)

    if most(ctw1500.looks_like_offsets):
        return "ctw1500"
    if most(turned_boxes.looks_like_td500):
        return "td500"
    if most(turned_boxes.looks_like_box_angle):
        fifth = [row.numbers[4] for row in rows if turned_boxes.looks_like_box_angle(row)]
        if any(float(number) < 0 for number in fifth):
            return "box-angle"
        if predictions or any("." in number for number in fifth):
            option = "--pred-format" if predictions else "--gt-format"
            raise InputError(
                f"{rows[0].where}: the fifth number could be {'a score' if predictions else 'text'} or an "
                f"angle; name the format, as in {option} box or {option} box-angle"
            )
    return "polygon"
