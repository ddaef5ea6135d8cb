"""What our models and MMOCR's share: a config and weights as a detector."""

from importlib.metadata import version
from pathlib import Path

import torch
from mmengine import Config

from tdbench.bench.detectors.interface import Detector, NetworkSpan, Scale
from tdbench.bench.detectors.untrained import FIXED_DETECTIONS_NOTE, fix_detections
from tdbench.core.fingerprint import fingerprint_file, fingerprint_json
from tdbench.reference_models.inference import Inferencer

_LAST_LAYERS = ("det_head", "box_head", "shape_head", "bbox_head", "mask_head")


def as_detector(config: Config, weights: Path | None, scale: Scale | None = None) -> Detector:
    if scale:
        pipeline = config.test_dataloader.dataset.pipeline
        for place, step in enumerate(pipeline):
            if "Resize" in step["type"] or "Scale" in step["type"]:
                pipeline[place] = {"type": "FitToScale", "scale": scale}
    settings = repr([config.model, config.test_dataloader.dataset.pipeline])
    torch.manual_seed(0)
    inferencer = Inferencer(config, weights)
    if weights is None:
        fix_detections(inferencer.model)

    on_gpu = torch.cuda.is_available()
    span = NetworkSpan(torch.cuda.synchronize) if on_gpu else NetworkSpan()
    for name, part in inferencer.model.named_modules():
        if name.rpartition(".")[2] == "backbone":
            part.register_forward_pre_hook(span.begin)
        elif name.rpartition(".")[2] in _LAST_LAYERS:
            part.register_forward_hook(span.end)
    return Detector(
        inferencer,
        inferencer.detect_batch,
        bgr=True,
        span=span,
        precision=str(getattr(inferencer.model, "inference_type", torch.float32)).removeprefix("torch."),
        threads=torch.get_num_threads(),
        gpu=torch.cuda.get_device_name() if on_gpu else None,
        versions={name: version(name) for name in ("torch", "mmocr")},
        fingerprint=fingerprint_json([settings, weights and fingerprint_file(weights)]),
        note="" if weights else FIXED_DETECTIONS_NOTE,
    )
