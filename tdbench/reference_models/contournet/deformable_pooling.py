from collections.abc import Sequence
from typing import Any

import torch
from mmocr.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from tdbench.reference_models.two_stage.pooling import PyramidRoIAlign

_OFFSET_SCALE = 0.1


@MODELS.register_module()
class DeformableRoIPool(PyramidRoIAlign):
    """Modulated deformable RoI pooling (Zhu et al., 2019): a first pass says where to move each bin, and its weight."""

    def __init__(self, channels: int, width: int, **settings: Any) -> None:
        super().__init__(**settings)
        bins = self.size**2
        output = nn.Linear(width, 3 * bins)
        nn.init.zeros_(output.weight)
        nn.init.zeros_(output.bias)
        self.adjust = nn.Sequential(
            nn.Linear(channels * bins, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU(), output
        )

    def forward(self, features: Sequence[Tensor], rois: Tensor) -> Tensor:
        adjustments = self.adjust(super().forward(features, rois).flatten(1)).float()
        adjustments = adjustments.unflatten(1, (self.size, self.size, 3))
        points = self._sample_points(rois[:, 1:], adjustments[..., :2])

        def pool(level: Tensor, stride: int, members: Tensor) -> Tensor:
            return self._sample(level, rois[members, 0], points[members] / stride)

        return self._by_level(features, rois, pool) * adjustments[:, None, ..., 2].sigmoid()

    def _sample_points(self, boxes: Tensor, offsets: Tensor) -> Tensor:
        """Pixel positions as (RoI, row, column, xy), `samples` rows and columns to a bin."""
        count = self.size * self.samples
        steps = (torch.arange(count, device=boxes.device) + 0.5) / count
        regular = torch.stack(torch.meshgrid(steps, steps, indexing="xy"), dim=2)
        moves = offsets.repeat_interleave(self.samples, dim=1).repeat_interleave(self.samples, dim=2)
        boxes = boxes[:, None, None]
        return boxes[..., :2] + (regular + _OFFSET_SCALE * moves) * (boxes[..., 2:] - boxes[..., :2])

    def _sample(self, level: Tensor, images: Tensor, points: Tensor) -> Tensor:
        grid = 2 * points / points.new_tensor([level.shape[3], level.shape[2]]) - 1
        members = [(images == image).nonzero()[:, 0] for image in range(len(level))]
        pooled = []
        for feature_map, chosen in zip(level.float(), members, strict=True):
            # One image's RoIs are stacked into one tall grid, to avoid a copy of the map for each.
            tall = grid[chosen].flatten(0, 1)[None]
            values = F.grid_sample(feature_map[None], tall, padding_mode="border", align_corners=False)[0]
            values = values.unflatten(1, (len(chosen), grid.shape[1])).transpose(0, 1)
            pooled.append(F.avg_pool2d(values, self.samples) if self.samples > 1 else values)
        return torch.cat(pooled)[torch.cat(members).argsort()]
