"""Scores by text size, as in ContourNet's Table 2."""

from dataclasses import replace

import numpy as np

from tdbench.core.geometry import signed_area
from tdbench.core.regions import Region, RegionSet
from tdbench.core.score import Score
from tdbench.evaluators.evaluation import score_regions

SIZE_CLASSES = ("small", "middle", "large")


def score_by_size(labels: RegionSet, predictions: RegionSet, protocol: str) -> dict[str, Score]:
    """Cut the labels into thirds by area, and match labels and detections only within one third."""
    areas = [_area(region) for region in labels if not region.ignored]
    limits = [-np.inf, *np.quantile(areas or [0], [1 / 3, 2 / 3]), np.inf]

    def within(regions: RegionSet, low: float, high: float) -> RegionSet:
        return RegionSet(
            {
                image: [region for region in found if region.ignored or low < _area(region) <= high]
                for image, found in regions.regions.items()
            }
        )

    return {
        name: replace(
            score_regions(within(labels, low, high), within(predictions, low, high), [protocol])[0], per_image=None
        )
        for name, low, high in zip(SIZE_CLASSES, limits, limits[1:], strict=False)
    }


def _area(region: Region) -> float:
    return abs(signed_area(region.points))
