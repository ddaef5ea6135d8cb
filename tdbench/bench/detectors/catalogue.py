"""From a detector's name to the module that opens it. Each is imported only on use, since most need an extra."""

import re
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from tdbench.bench.detectors.interface import Detector, Request
from tdbench.core.errors import InputError


class Adapter(NamedTuple):
    module: str
    """Beside this one, with `open_detector(request)`."""
    pattern: str
    caption: str
    in_mmocr: bool = False
    """Such a detector takes weights, a scale and a device."""


_RUN_FOLDER = Adapter("reference", "", "a training run's folder", in_mmocr=True)
ADAPTERS = [
    Adapter("reference", r"(atrr|contournet)(-quick|-lite|-full|-paper)?", "atrr, contournet", in_mmocr=True),
    Adapter("mmocr_config", r"mmocr-(dbnet|textsnake|maskrcnn)", "mmocr-dbnet, -textsnake or -maskrcnn", in_mmocr=True),
    Adapter("mmocr_config", r".+\.(py|ya?ml|json)", "an MMOCR config", in_mmocr=True),
    Adapter("rapid_ocr", "rapidocr", "rapidocr"),
    Adapter("tesseract", "tesseract", "tesseract"),
    Adapter("function", r".+:[\w.]+", "module:function"),
]


def describe_names() -> str:
    return f"{', '.join(adapter.caption for adapter in ADAPTERS)}, or {_RUN_FOLDER.caption}"


def adapter_of(name: str) -> Adapter:
    for adapter in ADAPTERS:
        if re.fullmatch(adapter.pattern, name):
            return adapter
    if Path(name).is_dir():
        return _RUN_FOLDER
    raise InputError(f"unknown detector {name!r}; give {describe_names()}")


def needs_weights(name: str) -> bool:
    return (adapter := adapter_of(name)).in_mmocr and adapter is not _RUN_FOLDER


def check_request(request: Request) -> None:
    if not needs_weights(request.name) and request.weights:
        raise InputError(f"{request.name} takes no weights")
    if request.weights and not request.weights.exists():
        raise InputError(f"{request.weights}: no such file")


def open_detector(request: Request) -> Detector:
    check_request(request)
    adapter = adapter_of(request.name)
    if adapter.in_mmocr:
        import_module("tdbench.reference_models.devices").use_device(request.device)
    return import_module(f"{__package__}.{adapter.module}").open_detector(request)
