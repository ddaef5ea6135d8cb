"""One list of all detections, as COCO's tools, AdelaiDet and DeepSolo write it. Images are still `image_id`s."""

from collections.abc import Iterator
from typing import Any

from tdbench.converters.formats.coco import outlines_of
from tdbench.converters.formats.documents import Described, as_text, entry_at, first_entry
from tdbench.converters.formats.masks import largest
from tdbench.converters.sources import Source
from tdbench.core.regions import Region, as_points, as_score


def looks_like(document: Any) -> bool:
    return "image_id" in first_entry(document)


def read_document(source: Source, document: Any, warnings: list[str]) -> Iterator[Described]:
    images: dict[str, list[Region]] = {}
    in_pieces = []
    for number, entry in enumerate(document):
        with entry_at(where := f"{source.name}: [{number}]"):
            pieces = [as_points(entry["polys"], where)] if "polys" in entry else outlines_of(entry, where)
            region = Region(largest(pieces), as_text(entry.get("rec")), score=as_score(entry.get("score"), where))
            images.setdefault(str(entry["image_id"]), []).append(region)
        in_pieces += [where] * (len(pieces) > 1)
    if in_pieces:
        warnings.append(f"of {len(in_pieces)} detections in pieces, the largest piece counts (first: {in_pieces[0]})")
    return ((image, regions, None) for image, regions in images.items())
