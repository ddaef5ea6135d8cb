from collections.abc import Sequence
from itertools import compress
from typing import Any, Self

import numpy as np
import torch
from mmengine.structures import InstanceData
from mmocr.models.textdet.detectors.base import BaseTextDetector
from mmocr.registry import MODELS
from mmocr.structures import TextDetDataSample
from torch import Tensor
from torchvision.ops import clip_boxes_to_image, nms

from tdbench.core.regions import Floats
from tdbench.core.shapes import grown, smallest_rectangles
from tdbench.reference_models.allocator import reuse_freed_memory
from tdbench.reference_models.fusing import FusedTwin
from tdbench.reference_models.precision import layer_type, reduced_precision
from tdbench.reference_models.two_stage.polygon_nms import polygon_nms
from tdbench.reference_models.two_stage.pooling import Pyramid
from tdbench.reference_models.two_stage.targets import BoxSampler, Truth
from tdbench.reference_models.winograd import train_with_winograd

Samples = list[TextDetDataSample]

_WORTH_REFINING = 0.1


def _as_rois(boxes_by_image: Sequence[Tensor]) -> Tensor:
    return torch.cat(
        [torch.nn.functional.pad(boxes, (1, 0), value=image) for image, boxes in enumerate(boxes_by_image)]
    )


@MODELS.register_module(name=["ATRR", "ContourNet", "TextMaskRCNN"])
class TwoStageTextDetector(BaseTextDetector):
    """Proposals, a box head that verifies them, and a shape head that outlines the text in each.

    A shape head has `loss(features, rois, outlines, sampled)`, given the positive RoIs, their labels and
    the number of RoIs sampled in all; and `predict(features, rois)`, giving an outline or None for each.
    """

    def __init__(
        self,
        backbone: dict[str, Any],
        rpn: dict[str, Any],
        box_head: dict[str, Any],
        shape_head: dict[str, Any],
        train_cfg: dict[str, Any],
        test_cfg: dict[str, Any],
        neck: dict[str, Any] | None = None,
        data_preprocessor: dict[str, Any] | None = None,
        bfloat16: bool = False,
    ) -> None:
        """`bfloat16` is for training. Prediction uses it unless `test_cfg` asks for `full_precision`.

        It applies to the layers, and only where the hardware has it; box arithmetic stays fp32.
        """
        super().__init__(data_preprocessor=data_preprocessor)
        self.backbone = MODELS.build(backbone)
        self.neck = MODELS.build(neck) if neck else None
        self.rpn = MODELS.build(rpn)
        self.box_head = MODELS.build(box_head)
        self.shape_head = MODELS.build(shape_head)
        self.sampler = BoxSampler(**train_cfg["sampler"])
        self.train_cfg, self.test_cfg = train_cfg, test_cfg
        self.bfloat16 = bfloat16
        self.to(memory_format=torch.channels_last)
        train_with_winograd(self)
        self._twin = FusedTwin(self)
        reuse_freed_memory()

    @property
    def inference_type(self) -> torch.dtype:
        return layer_type(self.rpn.conv.weight.device, not self.test_cfg.get("full_precision"))

    def train(self, mode: bool = True) -> Self:
        # Fused optimisers and batch norms change weights without raising their version.
        if mode != self.training:
            self._twin.forget()
        return super().train(mode)

    def forward(self, inputs: Tensor, data_samples: Samples | None = None, mode: str = "tensor") -> Any:
        if mode == "predict" and not self.training:
            with reduced_precision(inputs.device, self.inference_type == torch.bfloat16):
                return self._twin.get(self.inference_type).predict(inputs, data_samples)
        with reduced_precision(inputs.device, self.bfloat16):
            return super().forward(inputs, data_samples, mode)

    def extract_feat(self, inputs: Tensor) -> tuple[Tensor, ...]:
        features = self.backbone(inputs)
        return self.neck(features) if self.neck else features

    def _forward(self, inputs: Tensor, data_samples: Samples | None = None) -> tuple[Tensor, ...]:
        return tuple(self.rpn(self.extract_feat(inputs))[0])

    def loss(self, inputs: Tensor, data_samples: Samples) -> dict[str, Tensor]:
        truths = [Truth.of(sample, inputs.device) for sample in data_samples]
        shapes = [sample.img_shape for sample in data_samples]
        features = Pyramid(self.extract_feat(inputs))
        outputs, anchors = self.rpn(features)

        text, background, targets, shaped, outlines = [], [], [], [], []
        for proposals, truth in zip(self.rpn.propose(outputs, anchors, shapes), truths, strict=True):
            boxes = torch.cat([proposals, truth.boxes])
            positive, labels, negative = self.sampler(boxes, truth)
            text.append(boxes[positive])
            background.append(boxes[negative])
            targets.append(truth.boxes[labels])
            chosen = torch.randperm(len(positive), device=boxes.device)[: self.train_cfg["shape_rois"]]
            shaped.append(boxes[positive[chosen]])
            outlines += [truth.outlines[label] for label in labels[chosen].tolist()]

        rois = torch.cat([_as_rois(text), _as_rois(background)])
        return {
            **self.rpn.loss(outputs, anchors, shapes, truths),
            **self.box_head.loss(features, rois, torch.cat(targets)),
            **self.shape_head.loss(features, _as_rois(shaped), outlines, len(rois)),
        }

    @torch.no_grad()
    def predict(self, inputs: Tensor, data_samples: Samples) -> Samples:
        features = self.extract_feat(inputs)
        proposals = self.rpn.propose(*self.rpn(features), [sample.img_shape for sample in data_samples])
        for image, (sample, boxes) in enumerate(zip(data_samples, proposals, strict=True)):
            sample.pred_instances = self._detect(Pyramid(level[image : image + 1] for level in features), boxes, sample)
        return data_samples

    def _detect(self, features: Sequence[Tensor], proposals: Tensor, sample: TextDetDataSample) -> InstanceData:
        settings = self.test_cfg
        scores, refined = self.box_head.predict(features, _as_rois([proposals]))
        if settings.get("refine_twice"):
            proposals = clip_boxes_to_image(refined[scores >= _WORTH_REFINING], sample.img_shape)
            again, refined = self.box_head.predict(features, _as_rois([proposals]))
            scores = (scores[scores >= _WORTH_REFINING] + again) / 2
        boxes = clip_boxes_to_image(refined, sample.img_shape) if settings["outline_refined_boxes"] else proposals
        confident = (scores >= settings["min_score"]) & (boxes[:, 2:] - boxes[:, :2] >= 1).all(dim=1)
        boxes, scores = boxes[confident], scores[confident]
        best = nms(boxes, scores, settings["box_nms_iou"])[: settings["max_boxes"]]

        found = self.shape_head.predict(features, _as_rois([boxes[best]])) if len(best) else []
        outlined = [outline is not None for outline in found]
        return self._finish(list(compress(found, outlined)), scores[best].cpu().numpy()[outlined], sample)

    def _finish(self, outlines: list[Floats], scores: np.ndarray, sample: TextDetDataSample) -> InstanceData:
        settings, (height, width) = self.test_cfg, sample.ori_shape[:2]
        if outlines:
            outlines = grown(outlines, settings["growth"]) if settings.get("growth") else outlines
            outlines = [(outline / sample.scale_factor).clip(0, (width, height)) for outline in outlines]
            outlines = list(smallest_rectangles(outlines)) if settings["rectangles"] else outlines
        kept = polygon_nms(outlines, scores, settings["polygon_nms_iou"])
        return InstanceData(
            polygons=[outlines[index].astype(np.float32).ravel() for index in kept],
            scores=torch.from_numpy(scores[kept]),
        )
