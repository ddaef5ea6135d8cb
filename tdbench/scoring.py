"""Where readers meet evaluators: the function behind `tdbench.evaluate` and `tdbench eval`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from tdbench.converters.readers import read_regions
from tdbench.core.errors import InputError
from tdbench.core.regions import Region, RegionSet, as_points
from tdbench.core.score import Score
from tdbench.evaluators.evaluation import score_regions

Regions = str | PathLike[str] | RegionSet | Mapping[Any, Iterable[Region | ArrayLike]]

_OFFICIAL_PROTOCOL = {
    "box": "deteval",
    "box-angle": "td500",
    "td500": "td500",
    "ctw1500": "ctw1500",
    "ctw1500-xml": "ctw1500",
    "totaltext": "totaltext",
    "totaltext-mat": "totaltext",
}


def evaluate(
    gt: Regions,
    pred: Regions,
    protocol: str | None = None,
    *,
    gt_format: str | None = None,
    pred_format: str | None = None,
    yx: bool = False,
    min_score: float | None = None,
    tr: float | None = None,
    tp: float | None = None,
) -> Score:
    """Score predictions against labels.

    Each side is a path, a `RegionSet`, or a mapping from image id to polygons or `Region`s. Without a
    protocol, the label format picks its data set's official one, and otherwise it is `icdar15`.

    >>> square = [(0, 0), (10, 0), (10, 10), (0, 10)]
    >>> evaluate({"a": [square], "b": [square]}, {"a": [square]}).recall
    0.5
    """
    labels, predictions = load_pair(gt, pred, gt_format, pred_format, yx)
    return evaluate_sets(labels, predictions, [protocol] if protocol else [], min_score, tr, tp)[0]


def evaluate_sets(
    labels: RegionSet,
    predictions: RegionSet,
    protocols: Sequence[str],
    min_score: float | None = None,
    tr: float | None = None,
    tp: float | None = None,
) -> list[Score]:
    thresholds = {key: value for key, value in {"tr": tr, "tp": tp}.items() if value is not None}
    protocols = protocols or [_OFFICIAL_PROTOCOL.get(labels.format, "icdar15")]
    return score_regions(labels, predictions, protocols, thresholds, min_score)


def load_pair(
    gt: Regions, pred: Regions, gt_format: str | None, pred_format: str | None, yx: bool
) -> tuple[RegionSet, RegionSet]:
    labels, predictions = _load(gt, gt_format, predictions=False), _load(pred, pred_format, predictions=True)
    if yx:
        swapped = {
            image: [replace(region, points=region.points[:, ::-1], angle=None) for region in regions]
            for image, regions in predictions.regions.items()
        }
        predictions = replace(predictions, regions=swapped)
    if _is_file(gt) and _is_file(pred) and len(labels.regions) == len(predictions.regions) == 1:
        # Two single files are about the same image, whatever they are called.
        renamed = dict(zip(labels.regions, predictions.regions.values(), strict=True))
        predictions = replace(predictions, regions=renamed)
    return labels, predictions


def _is_file(side: Regions) -> bool:
    return isinstance(side, str | PathLike) and Path(side).is_file() and Path(side).suffix.lower() != ".zip"


def _load(side: Regions, format: str | None, predictions: bool) -> RegionSet:
    if isinstance(side, RegionSet):
        return side
    if isinstance(side, str | PathLike):
        return read_regions(Path(side), format, predictions)
    if not isinstance(side, Mapping):
        raise InputError(f"expected a path or a mapping from image id to polygons, not {type(side).__name__}")
    return RegionSet(
        {str(image): [_region(item, f"image {image!r}") for item in items] for image, items in side.items()}
    )


def _region(item: Region | ArrayLike, where: str) -> Region:
    if isinstance(item, Region):
        return replace(item, points=as_points(item.points, where))
    points = as_points(item, where)
    if len(points) == 2:
        raise InputError(f"{where}: two points are no polygon; give a box as its four corners")
    return Region(points)
