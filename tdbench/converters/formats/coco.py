"""COCO instance annotations. Ignored text is `iscrowd`, which is how MMOCR reads it."""

from typing import Any

from tdbench.core.geometry import bounds, signed_area
from tdbench.core.regions import RegionSet


def to_document(labels: RegionSet) -> dict[str, Any]:
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    for number, (image, regions) in enumerate(labels.regions.items(), start=1):
        file = labels.files[image]
        size = {"width": file.size[0], "height": file.size[1]} if file.size else {}
        images.append({"id": number, "file_name": file.path.as_posix(), **size})
        for region in regions:
            left, top, right, bottom = bounds(region.points).tolist()
            annotations.append(
                {
                    "id": len(annotations) + 1,
                    "image_id": number,
                    "category_id": 1,
                    "segmentation": [region.points.ravel().tolist()],
                    "bbox": [left, top, right - left, bottom - top],
                    "area": abs(signed_area(region.points)),
                    "iscrowd": int(region.ignored),
                    "text": region.text,
                    **({} if region.score is None else {"score": region.score}),
                }
            )
    return {
        "info": {},
        "images": images,
        "annotations": annotations,
        "categories": [{"id": 1, "name": "text"}],
    }
