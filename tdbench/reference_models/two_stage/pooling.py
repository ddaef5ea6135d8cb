from collections.abc import Callable, Sequence
from functools import partial

import torch
from mmocr.registry import MODELS
from torch import Tensor, nn
from torchvision.ops import box_area, roi_align

_CANONICAL_STRIDE = 16


@MODELS.register_module()
class PyramidRoIAlign(nn.Module):
    """RoIAlign from the pyramid level that suits each box. A RoI is image index, left, top, right, bottom."""

    def __init__(self, size: int, strides: Sequence[int], samples: int = 2, canonical_size: float = 160) -> None:
        """A box of `canonical_size` pixels a side is pooled at stride 16."""
        super().__init__()
        self.size, self.strides, self.samples, self.canonical_size = size, strides, samples, canonical_size

    def forward(self, features: Sequence[Tensor], rois: Tensor) -> Tensor:
        return self._by_level(features, rois, partial(self._align, rois))

    def _align(self, rois: Tensor, level: Tensor, stride: int, members: Tensor) -> Tensor:
        return roi_align(level, rois[members], self.size, 1 / stride, self.samples, aligned=True)

    def _by_level(
        self, features: Sequence[Tensor], rois: Tensor, pool: Callable[[Tensor, int, Tensor], Tensor]
    ) -> Tensor:
        ideal_stride = _CANONICAL_STRIDE * box_area(rois[:, 1:]).sqrt() / self.canonical_size
        levels = torch.bucketize(ideal_stride, rois.new_tensor(self.strides[1:]), right=True)
        members = [(levels == level).nonzero()[:, 0] for level in range(len(self.strides))]
        pooled = [pool(*level) for level in zip(features, self.strides, members, strict=False)]
        return pooled[0] if len(pooled) == 1 else torch.cat(pooled)[torch.cat(members).argsort()]
