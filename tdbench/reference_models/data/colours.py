from typing import Any

import cv2
import numpy as np
from mmcv.transforms import BaseTransform
from mmocr.registry import TRANSFORMS


@TRANSFORMS.register_module()
class RandomColours(BaseTransform):
    """Gamma, contrast and brightness through one lookup table; at times also swapped channels or a negative."""

    def __init__(self, strength: float, swap_share: float, negative_share: float) -> None:
        self.strength, self.swap_share, self.negative_share = strength, swap_share, negative_share

    def transform(self, sample: dict[str, Any]) -> dict[str, Any]:
        gamma, contrast = np.exp(np.random.uniform(-self.strength, self.strength, 2))
        levels = (np.linspace(0, 1, 256) ** gamma - 0.5) * contrast + 0.5 + np.random.uniform(-0.3, 0.3) * self.strength
        levels = 1 - levels if np.random.rand() < self.negative_share else levels
        image = cv2.LUT(sample["img"], (255 * levels.clip(0, 1)).round().astype(np.uint8))
        if np.random.rand() < self.swap_share:
            image = cv2.transform(image, np.random.permutation(np.eye(3)))
        return sample | {"img": image}
