"""Heat maps to outlines: Point Re-scoring (algorithm 1), then an alpha shape."""

import numpy as np
import shapely
from torch import Tensor
from torch.nn import functional as F

from tdbench.core.regions import Floats
from tdbench.reference_models.contournet.alpha_shape import fit_alpha_shape

# The points trace the middle of a band that lies inside the text's edge.
_GROWTH_CELLS = 0.8
_SIMPLIFY_CELLS = 0.4


def rescore_points(heat: Tensor, threshold: float) -> Tensor:
    """Cells above `threshold` that peak along their row in the horizontal map and their column in the vertical.

    `heat` is (RoI, map, row, column). An ablation's single map stands for both.
    """
    horizontal, vertical = heat[:, :1], heat[:, -1:]
    across = horizontal >= F.max_pool2d(horizontal, (1, 3), stride=1, padding=(0, 1))
    down = vertical >= F.max_pool2d(vertical, (3, 1), stride=1, padding=(1, 0))
    return (across & down & (horizontal > threshold) & (vertical > threshold))[:, 0]


def decode_contours(heat: Tensor, boxes: Tensor, threshold: float) -> list[Floats | None]:
    size = heat.shape[-1]
    outlines: list[Floats | None] = []
    for cells, box in zip(rescore_points(heat, threshold).cpu().numpy(), boxes.double().cpu().numpy(), strict=True):
        shape = fit_alpha_shape(np.argwhere(cells.T).astype(np.float64) + 0.5, size)
        if shape is None:
            outlines.append(None)
            continue
        grown = shapely.buffer(shape, _GROWTH_CELLS, join_style="mitre", mitre_limit=1.5)
        points = shapely.get_coordinates(shapely.simplify(grown.exterior, _SIMPLIFY_CELLS))[:-1]
        outlines.append(box[:2] + points / size * (box[2:] - box[:2]))
    return outlines
