"""Which anchors and proposals train as text, and which as background."""

from dataclasses import dataclass

import numpy as np
import torch
from mmocr.structures import TextDetDataSample
from torch import Tensor
from torchvision.models.detection._utils import BalancedPositiveNegativeSampler, Matcher
from torchvision.ops import box_area, box_iou

from tdbench.core.geometry import bounds
from tdbench.core.regions import Floats

_IGNORED_SHARE = 0.5
_IGNORED_IOU = 0.3
_SMALLEST_SIDE = 1


@dataclass
class Truth:
    """One image's labels, in the network's input coordinates."""

    outlines: list[Floats]
    boxes: Tensor
    ignored_boxes: Tensor

    @classmethod
    def of(cls, sample: TextDetDataSample, device: torch.device) -> "Truth":
        outlines = [np.asarray(flat, dtype=np.float64).reshape(-1, 2) for flat in sample.gt_instances.polygons]
        boxes = np.array([bounds(points) for points in outlines], dtype=np.float32).reshape(-1, 4)
        cared = ~sample.gt_instances.ignored.cpu().numpy()
        cared &= (boxes[:, 2:] - boxes[:, :2]).min(axis=1) >= _SMALLEST_SIDE
        return cls(
            [outlines[index] for index in np.flatnonzero(cared)],
            torch.from_numpy(boxes[cared]).to(device),
            torch.from_numpy(boxes[~cared]).to(device),
        )


class BoxSampler:
    def __init__(
        self,
        count: int,
        positive_share: float,
        positive_iou: float,
        negative_iou: float,
        keep_best: bool = False,
    ) -> None:
        """With `keep_best`, each label's best candidates are positive however low their IoU."""
        self._match = Matcher(positive_iou, negative_iou, allow_low_quality_matches=keep_best)
        self._draw = BalancedPositiveNegativeSampler(count, positive_share)

    def __call__(self, boxes: Tensor, truth: Truth) -> tuple[Tensor, Tensor, Tensor]:
        """Indices of the positive boxes, of their labels, and of the negative boxes."""
        matches = torch.full((len(boxes),), Matcher.BELOW_LOW_THRESHOLD, device=boxes.device)
        if len(truth.boxes) and len(boxes):
            overlaps = box_iou(truth.boxes, boxes)
            # A label that touches no box would otherwise have them all as its best.
            touched = overlaps.amax(dim=1).nonzero()[:, 0]
            if len(touched):
                matches = self._match(overlaps[touched])
                matches = torch.where(matches >= 0, touched[matches.clamp(min=0)], matches)
        background = (matches == Matcher.BELOW_LOW_THRESHOLD) & ~_shows_ignored_text(boxes, truth.ignored_boxes)
        (positive,), (negative,) = self._draw([torch.where(matches >= 0, 1, background.long() - 1)])
        positive, negative = positive.nonzero()[:, 0], negative.nonzero()[:, 0]
        return positive, matches[positive], negative


def _shows_ignored_text(boxes: Tensor, ignored: Tensor) -> Tensor:
    corner = torch.maximum(ignored[:, None, :2], boxes[:, :2])
    shared = (torch.minimum(ignored[:, None, 2:], boxes[:, 2:]) - corner).clamp(min=0).prod(dim=2)
    area = box_area(boxes)
    union = area + box_area(ignored)[:, None] - shared
    return ((shared > _IGNORED_SHARE * area) | (shared > _IGNORED_IOU * union)).any(dim=0)
