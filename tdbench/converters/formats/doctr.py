"""docTR's `export()`, of a document or a page. Coordinates are shares of the page."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tdbench.converters.formats.documents import Described, as_text, entry_at
from tdbench.converters.sources import Source
from tdbench.core.errors import InputError
from tdbench.core.geometry import box_corners
from tdbench.core.regions import ImageFile, Region, as_points, as_score


def looks_like(document: Any) -> bool:
    return isinstance(document, dict) and ("pages" in document or {"dimensions", "blocks"} <= document.keys())


def read_document(source: Source, document: Any, warnings: list[str]) -> Iterator[Described]:
    if len(pages := document.get("pages", [document])) != 1:
        raise InputError(f"{source.name}: it holds {len(pages)} pages and no names; export one image to each file")
    (page,) = pages
    if page.get("tables"):
        raise InputError(f"{source.name}: the words of its tables have no outlines; run docTR without detect_tables")
    height, width = map(int, page["dimensions"])
    words = (word for block in page["blocks"] for line in block["lines"] for word in line["words"])
    regions = []
    for number, word in enumerate(words, start=1):
        with entry_at(where := f"{source.name}: word {number}"):
            points = as_points(word["geometry"], where) * (width, height)
            points = box_corners(points.ravel()) if len(points) == 2 else points
            regions.append(
                Region(points, as_text(word.get("value")), score=as_score(word.get("objectness_score"), where))
            )
    yield source.image, regions, ImageFile(Path(f"{source.image}.jpg"), (width, height))
