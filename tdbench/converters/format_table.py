"""The table of formats. Functions are named as module:name in `formats/`, and imported on use, to start quickly."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple


class Format(NamedTuple):
    takes: Literal["rows", "file", "json"]
    """What its reader is given: all the files' `Rows`, one `Source`, or a `Source` with its parsed document."""
    reader: str
    sign: str | None = None
    """Says whether a file's start, or a document, is of this format. `recognition.py` tells kinds of rows apart."""
    suffix: str | None = None
    """Files with it are always of this format."""

    def read(self, *arguments: object) -> Any:
        return _function(self.reader)(*arguments)

    def looks_like(self, content: object) -> bool:
        return bool(self.sign and _function(self.sign)(content))


def _function(name: str) -> Callable[..., Any]:
    return resolve_name(f"{__package__}.formats.{name}")


def _json(module: str) -> Format:
    return Format("json", f"{module}:read_document", f"{module}:looks_like")


FORMATS = {
    "box": Format("rows", "outline_rows:read_box_rows"),
    "quad": Format("rows", "outline_rows:read_quad_rows"),
    "polygon": Format("rows", "outline_rows:read_outline_rows"),
    "box-angle": Format("rows", "turned_boxes:read_box_angle_rows"),
    "td500": Format("rows", "turned_boxes:read_td500_rows", suffix=".gt"),
    "ctw1500": Format("rows", "ctw1500:read_offset_rows"),
    "yolo": Format("rows", "yolo:read_rows"),
    "ctw1500-xml": Format("file", "ctw1500:read_xml", suffix=".xml"),
    "totaltext": Format("file", "totaltext:read_text_edition", "totaltext:looks_like_text_edition"),
    "totaltext-mat": Format("file", "totaltext:read_mat", suffix=".mat"),
    "paddleocr2": Format("file", "paddleocr:read_lines", "paddleocr:looks_like_lines"),
    "easyocr": Format("file", "easyocr:read_items", "easyocr:looks_like"),
    "tesseract": Format("file", "tesseract:read_tsv", "tesseract:looks_like"),
    "mmocr": _json("mmocr"),
    "coco": _json("coco"),
    "coco-results": _json("coco_results"),
    "mmocr-inferencer": _json("mmocr_inferencer"),
    "paddleocr3": _json("paddleocr"),
    "doctr": _json("doctr"),
    "rapidocr": _json("rapidocr"),
    "labelme": _json("labelme"),
}


def formats_taking(kind: str) -> dict[str, Format]:
    return {name: format for name, format in FORMATS.items() if format.takes == kind}
