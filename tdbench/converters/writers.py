import json
import os
import re
import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tdbench.converters.formats import coco, mmocr
from tdbench.core.errors import look_up
from tdbench.core.files import staged
from tdbench.core.regions import IGNORE_MARK, ImageFile, Region, RegionSet

_NEEDS_QUOTES = re.compile(r'^[\s"]|\s$|[,;|\t]|^####|(?i:^[-+]?(?:nan|inf))|^[-+.\d][-+.\deE]*$')


def _icdar_row(region: Region) -> str:
    fields = [f"{value:.10g}" for value in region.points.ravel().tolist()]
    text = IGNORE_MARK if region.ignored else re.sub(r"[\r\n]+", " ", region.text)
    # Unquoted, a triangle without text reads as a quadrilateral that was cut short.
    if _NEEDS_QUOTES.search(text) or (len(region.points) < 4 and not text and region.score is None):
        text = '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
    if region.score is not None:
        fields.append(f"{region.score:.10g}")
    if text or region.score is None:
        fields.append(text)
    return ",".join(fields) + "\n"


def _write_icdar(labels: RegionSet, target: Path) -> None:
    prefix = "res_" if any(region.score is not None for region in labels) else "gt_"
    files = {f"{prefix}{image}.txt": "".join(map(_icdar_row, rows)) for image, rows in labels.regions.items()}
    with staged(target) as draft:
        if target.suffix.lower() == ".zip":
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
                for name, text in files.items():
                    archive.writestr(name, text)
        else:
            draft.mkdir()
            for name, text in files.items():
                (draft / name).write_text(text, encoding="utf-8", newline="")


def _write_json(to_document: Callable[[RegionSet], dict[str, Any]], labels: RegionSet, target: Path) -> None:
    # Both formats name images relative to a root; the file's own folder is the one that readers can know.
    files = {image: ImageFile(Path(f"{image}.jpg")) for image in labels.regions}
    for image, file in labels.files.items():
        files[image] = replace(file, path=Path(os.path.relpath(file.path.resolve(), target.resolve().parent)))
    with staged(target) as draft:
        draft.write_text(json.dumps(to_document(replace(labels, files=files))), encoding="utf-8")


WRITERS: dict[str, Callable[[RegionSet, Path], None]] = {
    "icdar": _write_icdar,
    "mmocr": partial(_write_json, mmocr.to_document),
    "coco": partial(_write_json, coco.to_document),
}


def write_regions(labels: RegionSet, target: Path, format: str) -> None:
    look_up(WRITERS, format, "output format")(labels, target)
