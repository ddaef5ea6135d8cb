"""What makes an RPN adaptive: boxes as the extent of moved points, trained by IoU."""

import torch
from mmocr.registry import MODELS
from torch import Tensor
from torchvision.ops import box_area

_CORNERS_AND_CENTRE = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (0.0, 0.0)]
_EDGE_MIDPOINTS = [(0.0, -0.5), (0.5, 0.0), (0.0, 0.5), (-0.5, 0.0)]
_LAYOUTS = {5: _CORNERS_AND_CENTRE, 9: _CORNERS_AND_CENTRE + _EDGE_MIDPOINTS}


@MODELS.register_module()
class PointRegression:
    def __init__(self, points: int = 9) -> None:
        self._layout = _LAYOUTS[points]
        self.outputs = 2 * points

    def decode(self, offsets: Tensor, boxes: Tensor) -> Tensor:
        """Equations 1 and 2. The moved centre is one of the points, so the box always holds it."""
        centres, sizes = (
            (boxes[:, None, :2] + boxes[:, None, 2:]) / 2,
            boxes[:, None, 2:] - boxes[:, None, :2],
        )
        points = centres + sizes * (boxes.new_tensor(self._layout) + offsets.unflatten(1, (-1, 2)))
        return torch.cat([points.amin(dim=1), points.amax(dim=1)], dim=1)

    def loss(self, offsets: Tensor, boxes: Tensor, targets: Tensor) -> Tensor:
        """Equation 4, summed."""
        found = self.decode(offsets, boxes)
        sides = torch.minimum(found[:, 2:], targets[:, 2:]) - torch.maximum(found[:, :2], targets[:, :2])
        shared = sides.clamp(min=0).prod(dim=1)
        return -torch.log((shared + 1) / (box_area(found) + box_area(targets) - shared + 1)).sum()
