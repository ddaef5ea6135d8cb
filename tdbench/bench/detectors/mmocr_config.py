"""Any text detector that an MMOCR config describes."""

from pathlib import Path

import mmocr
from mmengine import Config

from tdbench.bench.detectors.inferencer import as_detector
from tdbench.bench.detectors.interface import Detector, Request
from tdbench.core.errors import InputError

_STOCK_FOLDER = Path(mmocr.__file__).parent / ".mim/configs/textdet"
_STOCK = {
    "mmocr-dbnet": "dbnet/dbnet_resnet18_fpnc_1200e_icdar2015.py",
    "mmocr-textsnake": "textsnake/textsnake_resnet50_fpn-unet_1200e_ctw1500.py",
    "mmocr-maskrcnn": "maskrcnn/mask-rcnn_resnet50_fpn_160e_ctw1500.py",
}


def open_detector(request: Request) -> Detector:
    path = _STOCK_FOLDER / _STOCK[request.name] if request.name in _STOCK else Path(request.name)
    try:
        config = Config.fromfile(str(path))
        config.test_dataloader.dataset.pipeline, config.model.type  # noqa: B018  Each raises if it is absent.
    except Exception as error:  # A config is a program, and may fail in any way.
        raise InputError(f"{path}: cannot load it as an MMOCR config ({type(error).__name__}: {error})") from None
    if request.full_precision and "bfloat16" in config.model:
        config.model.test_cfg.full_precision = True
    return as_detector(config, request.weights, request)
