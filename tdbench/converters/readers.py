"""From a path to regions, through the reader of its format."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from tdbench.converters.context import Context, complete
from tdbench.converters.format_table import FORMATS, formats_taking
from tdbench.converters.formats.documents import entry_at, parse_json
from tdbench.converters.formats.outline_rows import end_in_scores
from tdbench.converters.formats.rows import Rows
from tdbench.converters.formats.tables import as_table, read_table
from tdbench.converters.recognition import ANY_JSON, of_one_kind, recognise_document, recognise_files, recognise_rows
from tdbench.converters.sources import Source, load_sources
from tdbench.core.errors import InputError, look_up
from tdbench.core.regions import Region, RegionSet

T = TypeVar("T")

_NO_CONTEXT = Context()


def read_regions(
    path: Path, format: str | None = None, predictions: bool | None = False, context: Context = _NO_CONTEXT
) -> RegionSet:
    """Read a folder, zip archive or file, recognising its format unless one is named.

    In `predictions`, a number after the coordinates is a score; in labels it is a transcription.
    With None, the rows decide which they are.
    """
    return complete(read_sources(load_sources(path), format, predictions), path, context)


def read_sources(sources: list[Source], format: str | None = None, predictions: bool | None = False) -> RegionSet:
    if format:
        look_up(FORMATS, format, "format")
    sources, skipped = of_one_kind(sources)
    format = format or recognise_files(sources)
    if format in formats_taking("file"):
        entries = ((source.name, image, found) for source in sources for image, found in FORMATS[format].read(source))
        regions = RegionSet(_by_image(entries), format=format)
    elif format == ANY_JSON or format in formats_taking("json"):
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
        found.format = recognise_document(source, document) if found.format == ANY_JSON else found.format
        with entry_at(source.name):
            for image, regions, file in FORMATS[found.format].read(source, document, found.warnings):
                entries.append((source.name, image, regions))
                found.files |= {image: file} if file else {}
    found.regions = _by_image(entries)
    return found


def _read_text(sources: Sequence[Source], format: str | None, predictions: bool | None) -> RegionSet:
    headed = (source for source in sources if not source.data.removeprefix(BOM_UTF8)[:1].isdigit())
    tables = {table.source.name: table for table in map(as_table, headed) if table}
    plain = [source for source in sources if source.name not in tables]
    rows = Rows(plain)
    entries = [(name, *entry) for name, table in tables.items() for entry in read_table(table, rows.warnings)]
    images = _by_image([*((source.name, source.image, []) for source in plain), *entries])
    format = format or recognise_rows(rows, predictions)
    if predictions is None:
        predictions = format in ("box", "quad", "polygon") and end_in_scores(rows)
    regions = FORMATS[format].read(rows, predictions)
    regions.regions = images | regions.regions
    if tables and not len(rows):
        regions.format = next(iter(tables.values())).format
    return regions
