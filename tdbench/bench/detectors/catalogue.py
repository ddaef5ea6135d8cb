"""From a detector's name to the module that opens it. Each is imported only on use, since most need an extra."""

import re
from importlib import import_module
from pathlib import Path

from tdbench.bench.detectors.interface import Detector, Request
from tdbench.core.errors import InputError

NAMES = (
    "atrr or contournet, a training run's folder, an MMOCR config, mmocr-dbnet, mmocr-textsnake, mmocr-maskrcnn, "
    "rapidocr, tesseract, or module:function"
)
_ADAPTERS = {
    r"(atrr|contournet)(-quick|-lite|-paper)?": "reference",
    r"mmocr-(dbnet|textsnake|maskrcnn)": "mmocr_config",
    r".+\.(py|ya?ml|json)": "mmocr_config",
    r"rapidocr": "rapid_ocr",
    r"tesseract": "tesseract",
    r".{2,}:[\w.]+": "function",
}
_WEIGHTED = ("reference", "mmocr_config")


def adapter_of(name: str) -> str:
    for pattern, adapter in _ADAPTERS.items():
        if re.fullmatch(pattern, name):
            return adapter
    if Path(name).is_dir():
        return "reference"
    raise InputError(f"unknown detector {name!r}; give {NAMES}")


def needs_weights(name: str) -> bool:
    return any(re.fullmatch(pattern, name) for pattern, adapter in _ADAPTERS.items() if adapter in _WEIGHTED)


def check_request(request: Request) -> None:
    adapter_of(request.name)
    if request.weights and not needs_weights(request.name):
        raise InputError(f"{request.name} takes no weights")
    if request.weights and not request.weights.exists():
        raise InputError(f"{request.weights}: no such file")


def open_detector(request: Request) -> Detector:
    check_request(request)
    adapter = adapter_of(request.name)
    if adapter in _WEIGHTED:
        import_module("tdbench.reference_models")
    return import_module(f"{__package__}.{adapter}").open_detector(request)
