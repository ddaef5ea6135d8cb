"""The table of formats, and how one is recognised from content."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from tdbench.converters.context import Context, complete
from tdbench.converters.formats import (
    coco,
    coco_results,
    ctw1500,
    doctr,
    easyocr,
    labelme,
    mmocr,
    mmocr_inferencer,
    paddleocr,
    rapidocr,
    tesseract,
    totaltext,
    turned_boxes,
    yolo,
)
from tdbench.converters.formats.documents import entry_at, parse_json
from tdbench.converters.formats.outline_rows import read_outline_rows, refuse_misplaced_scores
from tdbench.converters.formats.rows import Rows
from tdbench.converters.formats.tables import as_table, read_table
from tdbench.converters.sources import Source, load_sources
from tdbench.core.errors import InputError, look_up
from tdbench.core.regions import Region, RegionSet

T = TypeVar("T")

ROW_FORMATS: dict[str, Callable[[Rows, bool], RegionSet]] = {
    "box": partial(read_outline_rows, coordinates=4),
    "quad": partial(read_outline_rows, coordinates=8),
    "polygon": partial(read_outline_rows, coordinates=None),
    "box-angle": turned_boxes.read_box_angle_rows,
    "td500": turned_boxes.read_td500_rows,
    "ctw1500": ctw1500.read_offset_rows,
    "yolo": yolo.read_rows,
}
FILE_FORMATS: dict[str, Callable[[Source], Iterable[tuple[str, list[Region]]]]] = {
    "ctw1500-xml": ctw1500.read_xml,
    "totaltext": totaltext.read_text_edition,
    "totaltext-mat": totaltext.read_mat,
    "paddleocr2": paddleocr.read_lines,
    "easyocr": easyocr.read_items,
    "tesseract": tesseract.read_tsv,
}
JSON_FORMATS = {
    "mmocr": mmocr,
    "coco": coco,
    "coco-results": coco_results,
    "mmocr-inferencer": mmocr_inferencer,
    "paddleocr3": paddleocr,
    "doctr": doctr,
    "rapidocr": rapidocr,
    "labelme": labelme,
}
_SIGNS = {
    "totaltext": totaltext.looks_like_text_edition,
    "paddleocr2": paddleocr.looks_like_lines,
    "easyocr": easyocr.looks_like,
    "tesseract": tesseract.looks_like,
}
_SIGN_BYTES = 2**16
_NO_CONTEXT = Context()
FORMATS = {**ROW_FORMATS, **FILE_FORMATS, **JSON_FORMATS}
_JSON, _PROSE = "json", "prose"
_FORMAT_OF_SUFFIX = {".xml": "ctw1500-xml", ".mat": "totaltext-mat", ".json": _JSON, ".gt": "td500"}


def read_regions(
    path: Path, format: str | None = None, predictions: bool = False, context: Context = _NO_CONTEXT
) -> RegionSet:
    """Read a folder, zip archive or file, recognising its format unless one is named.

    In `predictions`, a number after the coordinates is a score; in labels it is a transcription.
    """
    return complete(read_sources(load_sources(path), format, predictions), path, context)


def read_sources(sources: list[Source], format: str | None = None, predictions: bool = False) -> RegionSet:
    if format:
        look_up(FORMATS, format, "format")
    sources, skipped = _of_one_kind(sources)
    format = format or _recognise_files(sources)
    if format in FILE_FORMATS:
        entries = ((source.name, *entry) for source in sources for entry in FILE_FORMATS[format](source))
        regions = RegionSet(_by_image(entries), format=format)
    elif format == _JSON or format in JSON_FORMATS:
        regions = _read_json(sources, format)
    else:
        regions = _read_text(sources, format, predictions)
    if skipped:
        regions.warnings.append(f"{len(skipped)} files of another kind were skipped (first: {skipped[0].name})")
    return regions


def _by_image(entries: Iterable[tuple[str, str, T]]) -> dict[str, T]:
    """Index (origin, image id, content) by image, refusing an image that comes twice."""
    contents: dict[str, T] = {}
    origins: dict[str, str] = {}
    for origin, image, content in entries:
        if image in contents:
            raise InputError(f"{origin}: image {image!r} is already described by {origins[image]}")
        contents[image], origins[image] = content, origin
    return contents


def _read_json(sources: Sequence[Source], format: str) -> RegionSet:
    entries: list[tuple[str, str, list[Region]]] = []
    found = RegionSet({}, format=format)
    for source in sources:
        # Tools without a result file of their own return these where they find no text.
        if (document := parse_json(source)) in (None, []):
            entries.append((source.name, source.image, []))
            continue
        found.format = _recognise_document(source, document) if found.format == _JSON else found.format
        with entry_at(source.name):
            for image, regions, file in JSON_FORMATS[found.format].read_document(source, document, found.warnings):
                entries.append((source.name, image, regions))
                found.files |= {image: file} if file else {}
    found.regions = _by_image(entries)
    return found


def _read_text(sources: Sequence[Source], format: str | None, predictions: bool) -> RegionSet:
    headed = (source for source in sources if not source.data.removeprefix(BOM_UTF8)[:1].isdigit())
    tables = {table.source.name: table for table in map(as_table, headed) if table}
    plain = [source for source in sources if source.name not in tables]
    rows = Rows(plain)
    entries = [(name, *entry) for name, table in tables.items() for entry in read_table(table, rows.warnings)]
    images = _by_image([*((source.name, source.image, []) for source in plain), *entries])
    regions = ROW_FORMATS[format or _recognise_rows(rows, predictions)](rows, predictions)
    regions.regions = images | regions.regions
    if tables and not len(rows):
        regions.format = next(iter(tables.values())).format
    return regions


def _of_one_kind(sources: list[Source]) -> tuple[list[Source], list[Source]]:
    """Split into the files of the commonest kind and the strays."""
    kinds: dict[str | None, list[Source]] = {}
    for source in sources:
        kinds.setdefault(_PROSE if source.is_prose else _FORMAT_OF_SUFFIX.get(source.suffix), []).append(source)
    prose = kinds.pop(_PROSE, [])
    commonest, *others = sorted(kinds.values(), key=len, reverse=True) or [[]]
    return commonest, [source for kind in (*others, prose) for source in kind]


def _recognise_files(sources: Sequence[Source]) -> str | None:
    by_suffix = _FORMAT_OF_SUFFIX.get(sources[0].suffix) if sources else None
    if by_suffix not in (None, _JSON):
        return by_suffix
    first = next((source for source in sources if source.text.strip() not in ("", "[]", "null")), None)
    start = first and first._replace(data=first.data[:_SIGN_BYTES])
    return next((format for format, looks_like in _SIGNS.items() if start and looks_like(start)), by_suffix)


def _recognise_document(source: Source, document: Any) -> str:
    for name, format in JSON_FORMATS.items():
        if format.looks_like(document):
            return name
    raise InputError(f"{source.name}: this JSON is in none of the formats {', '.join(JSON_FORMATS)}")


def _recognise_rows(rows: Rows, predictions: bool) -> str:
    if yolo.looks_like(rows):
        return "yolo"
    if 2 * ctw1500.look_like_offsets(rows).sum() > len(rows):
        return "ctw1500"
    if 2 * turned_boxes.look_like_td500(rows).sum() > len(rows):
        return "td500"
    if 2 * (turned := turned_boxes.look_like_box_angle(rows)).sum() > len(rows):
        fifth = rows.column(4)[turned]
        if (fifth < 0).any():
            return "box-angle"
        if predictions or (fifth % 1).any():
            option = "--pred-format" if predictions else "--gt-format"
            raise InputError(
                f"{rows.where(turned.argmax())}: the fifth number could be {'a score' if predictions else 'text'} "
                f"or an angle; name the format, as in {option} box or {option} box-angle"
            )
    if predictions:
        refuse_misplaced_scores(rows)
    return "polygon"
