import math

import torch
from mmocr.registry import MODELS
from torch import Tensor
from torch.nn import functional as F

# Keeps the exponential finite early in training.
_MOST_GROWTH = math.log(1000 / 16)


@MODELS.register_module()
class DeltaRegression:
    """Faster R-CNN's four box offsets under a smooth L1 loss. torchvision's coder would wait for a GPU."""

    outputs = 4

    def __init__(self, shift_weight: float = 1, size_weight: float = 1, beta: float = 1 / 9) -> None:
        self._shift_weight, self._size_weight, self._beta = shift_weight, size_weight, beta

    def decode(self, offsets: Tensor, boxes: Tensor) -> Tensor:
        centres, sizes = centres_and_sizes(boxes)
        centres = centres + offsets[..., :2] / self._shift_weight * sizes
        halves = (offsets[..., 2:] / self._size_weight).clamp(max=_MOST_GROWTH).exp() * sizes / 2
        return torch.cat([centres - halves, centres + halves], dim=-1)

    def loss(self, offsets: Tensor, boxes: Tensor, targets: Tensor) -> Tensor:
        """For each box."""
        (centres, sizes), (true_centres, true_sizes) = centres_and_sizes(boxes), centres_and_sizes(targets)
        shifts, growths = (true_centres - centres) / sizes, (true_sizes / sizes).log()
        wanted = torch.cat([self._shift_weight * shifts, self._size_weight * growths], dim=-1)
        return F.smooth_l1_loss(offsets, wanted, beta=self._beta, reduction="none").sum(dim=-1)


def centres_and_sizes(boxes: Tensor) -> tuple[Tensor, Tensor]:
    """Of boxes given as left, top, right, bottom in the last dimension.

    >>> [each.tolist() for each in centres_and_sizes(torch.tensor([0.0, 2, 4, 4]))]
    [[2.0, 3.0], [4.0, 2.0]]
    """
    return (boxes[..., :2] + boxes[..., 2:]) / 2, boxes[..., 2:] - boxes[..., :2]
