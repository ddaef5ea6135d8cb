from collections.abc import Sequence
from typing import Any

import torch
from mmdet.models.task_modules import AnchorGenerator
from mmocr.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F
from torchvision.models.detection._utils import BoxCoder
from torchvision.ops import batched_nms, clip_boxes_to_image, remove_small_boxes
from torchvision.ops.boxes import _batched_nms_vanilla

from tdbench.reference_models.two_stage.targets import BoxSampler, Truth

_NMS_IOU = 0.7


@MODELS.register_module()
class DeltaRegression:
    """Faster R-CNN's four box offsets under a smooth L1 loss."""

    outputs = 4

    def __init__(self, weights: Sequence[float] = (1, 1, 1, 1), beta: float = 1 / 9) -> None:
        self._coder, self._beta = BoxCoder(tuple(weights)), beta

    def decode(self, offsets: Tensor, boxes: Tensor) -> Tensor:
        return self._coder.decode_single(offsets, boxes)

    def loss(self, offsets: Tensor, boxes: Tensor, targets: Tensor) -> Tensor:
        return F.smooth_l1_loss(offsets, self._coder.encode_single(targets, boxes), beta=self._beta, reduction="sum")


@MODELS.register_module()
class TextRPN(nn.Module):
    """A region proposal network. With `PointRegression` it is ContourNet's Adaptive-RPN."""

    def __init__(
        self,
        channels: int,
        anchors: dict[str, Any],
        regression: dict[str, Any],
        sampler: dict[str, Any],
        train_proposals: Sequence[int],
        test_proposals: Sequence[int],
        train_on_border_anchors: bool,
        regression_weight: float = 1,
    ) -> None:
        """Each `proposals` setting is the number kept a level before NMS, then an image after it."""
        super().__init__()
        self.anchors = AnchorGenerator(**anchors, center_offset=0.5)
        self.regression = MODELS.build(regression)
        self.sampler = BoxSampler(**sampler, keep_best=True)
        self.train_proposals, self.test_proposals = train_proposals, test_proposals
        self.train_on_border_anchors, self.regression_weight = train_on_border_anchors, regression_weight
        self.conv = nn.Conv2d(channels, channels, 3, padding=1)
        # One logit and the offsets, for each anchor of a cell.
        self.output = nn.Conv2d(channels, self.anchors.num_base_priors[0] * (1 + self.regression.outputs), 1)
        for layer in (self.conv, self.output):
            nn.init.normal_(layer.weight, std=0.01)
            nn.init.zeros_(layer.get_parameter("bias"))

    def forward(self, features: Sequence[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        """For each level, its outputs as (image, anchor, logit and offsets), and its anchors."""
        outputs = [
            self.output(self.conv(level).relu_())
            .permute(0, 2, 3, 1)
            .reshape(len(level), -1, 1 + self.regression.outputs)
            for level in features
        ]
        return outputs, self.anchors.grid_priors([level.shape[2:] for level in features], device=features[0].device)

    @torch.no_grad()
    def propose(self, outputs: list[Tensor], anchors: list[Tensor], shapes: Sequence[tuple[int, int]]) -> list[Tensor]:
        before_nms, after_nms = self.train_proposals if self.training else self.test_proposals
        best = [level[..., 0].topk(min(before_nms, level.shape[1])).indices for level in outputs]
        levels = torch.cat([torch.full_like(chosen[0], level) for level, chosen in enumerate(best)])
        # For few boxes torchvision compares all levels at once, which pays only on a GPU.
        nms_by_level = _batched_nms_vanilla if levels.is_cpu else batched_nms
        proposals = []
        for image, shape in enumerate(shapes):
            top = torch.cat([level[image, chosen[image]] for level, chosen in zip(outputs, best, strict=True)]).float()
            priors = torch.cat([level[chosen[image]] for level, chosen in zip(anchors, best, strict=True)])
            boxes = clip_boxes_to_image(self.regression.decode(top[:, 1:], priors), shape)
            usable = remove_small_boxes(boxes, 1)
            kept = nms_by_level(boxes[usable], top[usable, 0], levels[usable], _NMS_IOU)[:after_nms]
            proposals.append(boxes[usable[kept]])
        return proposals

    def loss(
        self,
        outputs: list[Tensor],
        anchors: list[Tensor],
        shapes: Sequence[tuple[int, int]],
        truths: Sequence[Truth],
    ) -> dict[str, Tensor]:
        priors = torch.cat(anchors)
        positives, negatives, targets = [], [], []
        for image, (shape, truth) in enumerate(zip(shapes, truths, strict=True)):
            usable = torch.arange(len(priors), device=priors.device)
            if not self.train_on_border_anchors:
                usable = usable[(clip_boxes_to_image(priors, shape) == priors).all(dim=1)]
            positive, labels, negative = self.sampler(priors[usable], truth)
            positives.append(usable[positive] + image * len(priors))
            negatives.append(usable[negative] + image * len(priors))
            targets.append(truth.boxes[labels])

        text = torch.cat(positives)
        sampled = torch.cat(outputs, dim=1).flatten(0, 1)[torch.cat([text, *negatives])].float()
        is_text = (torch.arange(len(sampled), device=sampled.device) < len(text)).float()
        classification = F.binary_cross_entropy_with_logits(sampled[:, 0], is_text, reduction="sum")
        regression = self.regression.loss(sampled[: len(text), 1:], priors[text % len(priors)], torch.cat(targets))
        samples = max(len(sampled), 1)
        return {
            "loss_rpn_cls": classification / samples,
            "loss_rpn_reg": self.regression_weight * regression / samples,
        }
