"""LabelMe's JSON, one file an image."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tdbench.converters.formats.documents import Described, as_flag, as_text, entry_at
from tdbench.converters.sources import Source, image_id
from tdbench.core.errors import InputError
from tdbench.core.geometry import bounds, box_corners
from tdbench.core.regions import IGNORE_MARK, ImageFile, Region, as_points, as_score

_SHAPES = ("polygon", "rectangle", "oriented_rectangle")


def looks_like(document: Any) -> bool:
    return isinstance(document, dict) and isinstance(document.get("shapes"), list)


def read_document(source: Source, document: Any, warnings: list[str]) -> Iterator[Described]:
    regions = []
    for number, shape in enumerate(document["shapes"]):
        with entry_at(where := f"{source.name}: shapes[{number}]"):
            regions.append(_region(shape, where))
    name = (document.get("imagePath") or f"{source.image}.jpg").replace("\\", "/")
    size = (int(document["imageWidth"]), int(document["imageHeight"])) if document.get("imageWidth") else None
    yield image_id(name), regions, ImageFile(Path(source.name).parent / name, size)


def _region(shape: dict[str, Any], where: str) -> Region:
    if (kind := shape.get("shape_type") or "polygon") not in _SHAPES:
        raise InputError(f"{where}: a {kind} is no text outline; redraw it as one of {', '.join(_SHAPES)}")
    points, text = as_points(shape["points"], where), as_text(shape.get("label"))
    flags = (shape.get("flags") or {}) | shape
    ignored = text == IGNORE_MARK or any(as_flag(flags.get(name), where) for name in ("ignore", "difficult"))
    points = box_corners(bounds(points)) if kind == "rectangle" else points
    return Region(points, text, ignored, as_score(shape.get("score"), where))
