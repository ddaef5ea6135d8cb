"""The JSON that MMOCR's dataset preparer writes and `OCRDataset` reads."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tdbench.converters.sources import Source, image_id
from tdbench.core.errors import InputError
from tdbench.core.geometry import bounds, box_corners
from tdbench.core.regions import ImageFile, Region, RegionSet, as_points

METAINFO = {"dataset_type": "TextDetDataset", "task_name": "textdet", "category": [{"id": 0, "name": "text"}]}


def read_json(source: Source) -> Iterator[tuple[str, list[Region], ImageFile]]:
    try:
        document = json.loads(source.text)
    except json.JSONDecodeError as error:
        raise InputError(f"{source.name}:{error.lineno}: broken JSON ({error.msg})") from None
    if not isinstance(document, dict) or not isinstance(document.get("data_list"), list):
        raise InputError(f"{source.name}: no `data_list`, so this is not an MMOCR annotation file")
    for number, entry in enumerate(document["data_list"]):
        where = f"{source.name}: data_list[{number}]"
        try:
            regions = [_region(instance, where) for instance in entry["instances"]]
            size = (int(entry["width"]), int(entry["height"])) if "width" in entry else None
            name = entry["img_path"].replace("\\", "/")
        except InputError:
            raise
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{where}: missing or malformed field ({error})") from None
        yield image_id(name), regions, ImageFile(Path(source.name).parent / name, size)


def _region(instance: dict[str, Any], where: str) -> Region:
    if "polygon" in instance:
        points = as_points(instance["polygon"], where)
    else:
        points = box_corners(*as_points(instance["bbox"], where).flat)
    ignored, score = instance.get("ignore", False), instance.get("score")
    if ignored not in (True, False):
        raise InputError(f"{where}: `ignore` must be true or false, found {ignored!r}")
    return Region(points, str(instance.get("text") or ""), bool(ignored), None if score is None else float(score))


def to_data_list(labels: RegionSet) -> list[dict[str, Any]]:
    entries = []
    for image, regions in labels.regions.items():
        file = labels.files[image]
        size = {"width": file.size[0], "height": file.size[1]} if file.size else {}
        entries.append({"img_path": file.path.as_posix(), **size, "instances": list(map(_instance, regions))})
    return entries


def _instance(region: Region) -> dict[str, Any]:
    return {
        "polygon": region.points.ravel().tolist(),
        "bbox": bounds(region.points).tolist(),
        "bbox_label": 0,
        "ignore": region.ignored,
        "text": region.text,
        **({} if region.score is None else {"score": region.score}),
    }


def to_document(labels: RegionSet) -> dict[str, Any]:
    return {"metainfo": METAINFO, "data_list": to_data_list(labels)}
