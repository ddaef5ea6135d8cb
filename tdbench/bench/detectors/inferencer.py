"""What our models and MMOCR's share: a config and weights as a detector."""

from importlib.metadata import version
from pathlib import Path

import torch
from mmengine import Config

from tdbench.bench.detectors.interface import Detector, NetworkSpan, Request
from tdbench.bench.detectors.untrained import FIXED_DETECTIONS_NOTE, fix_detections
from tdbench.core.fingerprint import fingerprint_file, fingerprint_json
from tdbench.reference_models.devices import current_device
from tdbench.reference_models.inference import Inferencer
from tdbench.reference_models.precision import describe_precision

_WEAKEST_KEPT = 0.05
_OWN_MODELS = ("ATRR", "ContourNet", "TextMaskRCNN", "PeerDBNet")
_LAST_LAYERS = ("det_head", "box_head", "shape_head", "bbox_head", "mask_head")


def as_detector(config: Config, weights: Path | None, request: Request) -> Detector:
    """Of the request, it heeds the scale, the precision and `keep_weak`."""
    if scale := request.scale:
        pipeline = config.test_dataloader.dataset.pipeline
        for place, step in enumerate(pipeline):
            if "Resize" in step["type"] or "Scale" in step["type"]:
                pipeline[place] = {"type": "FitToScale", "scale": scale}
    settings = repr([config.model, config.test_dataloader.dataset.pipeline])
    test_cfg = config.model.get("test_cfg") or {}
    min_score = test_cfg.get("min_score") if request.keep_weak and config.model.type in _OWN_MODELS else None
    if min_score is not None:
        # NMS lets no weak detection remove a stronger one, so those above the threshold stay the same.
        test_cfg["min_score"] = min(min_score, _WEAKEST_KEPT)
    torch.manual_seed(0)
    inferencer = Inferencer(config, weights, request.full_precision)
    if weights is None:
        fix_detections(inferencer.model)

    device, dtype = current_device(), getattr(inferencer.model, "inference_type", torch.float32)
    span = NetworkSpan(torch.cuda.synchronize) if device.type == "cuda" else NetworkSpan()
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
        precision=describe_precision(dtype, device, request.full_precision or bool(test_cfg.get("full_precision"))),
        threads=torch.get_num_threads(),
        min_score=min_score,
        versions={name: version(name) for name in ("torch", "mmocr")},
        fingerprint=fingerprint_json([settings, weights and fingerprint_file(weights)]),
        note="" if weights else FIXED_DETECTIONS_NOTE,
    )
