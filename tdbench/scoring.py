"""Where readers meet evaluators: the functions behind `tdbench.evaluate` and `tdbench eval`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tdbench.converters.context import Context
from tdbench.converters.readers import read_regions
from tdbench.core.errors import InputError
from tdbench.core.regions import Region, RegionSet, as_pairs, as_polygon, as_score, is_padding
from tdbench.core.score import Score
from tdbench.evaluators.evaluation import MinScore, Options, score_regions
from tdbench.evaluators.protocols import given_thresholds

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Location = str | PathLike[str]
Regions = Location | RegionSet | Mapping[Any, Iterable["Region | ArrayLike"]]


def evaluate(gt: Regions, pred: Regions, protocol: str | None = None, **options: Any) -> Score:
    """Score predictions against labels. The options are those of `evaluate_all`.

    Each side is a path, a `RegionSet`, or a mapping from image id to polygons or `Region`s. Without a
    protocol, label files pick their data set's official one, and otherwise it is `icdar15`.

    >>> square = [(0, 0), (10, 0), (10, 10), (0, 10)]
    >>> evaluate({"a": [square], "b": [square]}, {"a": [square]}).recall
    0.5
    """
    (score,) = evaluate_all(gt, pred, [protocol] if protocol else [], **options).values()
    return score


def evaluate_all(
    gt: Regions,
    pred: Regions,
    protocols: Sequence[str],
    *,
    gt_format: str | None = None,
    pred_format: str | None = None,
    yx: bool = False,
    min_score: MinScore = None,
    curve: bool = False,
    tr: float | None = None,
    tp: float | None = None,
    iou: float | None = None,
    images: Location | None = None,
    coco: Location | None = None,
) -> dict[str, Score]:
    """The score under each protocol, from one reading and one computation of the overlaps.

    `images` is their folder, for formats that need their sizes. `coco` is the annotation file that names the images
    of COCO results, if the labels are not it.
    """
    labels = load_labels(gt, gt_format, images)
    predictions = load_predictions(pred, labels, pred_format, yx, images, coco)
    if _is_file(gt) and _is_file(pred) and len(labels.regions) == len(predictions.regions) == 1:
        # Two single files are about the same image, whatever they are called.
        renamed = dict(zip(labels.regions, predictions.regions.values(), strict=True))
        predictions = replace(predictions, regions=renamed)
    thresholds = given_thresholds(tr=tr, tp=tp, iou=iou)
    protocols = [protocols] if isinstance(protocols, str) else protocols
    scores = score_regions(labels, predictions, protocols, Options(thresholds, min_score, curve, hints=True))
    return {score.protocol: score for score in scores}


def load_labels(gt: Regions, format: str | None, images: Location | None) -> RegionSet:
    return _load(gt, format, False, Context(_folder(images)))


def load_predictions(
    pred: Regions, labels: RegionSet, format: str | None, yx: bool, images: Location | None, coco: Location | None
) -> RegionSet:
    numbered = read_regions(Path(coco), "coco") if coco else labels
    predictions = _load(pred, format, True, Context(_folder(images), numbered))
    if yx:
        swapped = {
            image: [Region(region.points[:, ::-1], region.text, region.ignored, region.score) for region in regions]
            for image, regions in predictions.regions.items()
        }
        predictions = replace(predictions, regions=swapped)
    return predictions


def _folder(images: Location | None) -> Path | None:
    if images and not Path(images).is_dir():
        raise InputError(f"{images}: no such folder")
    return Path(images) if images else None


def _is_file(side: Regions) -> bool:
    return isinstance(side, str | PathLike) and Path(side).is_file() and Path(side).suffix.lower() != ".zip"


def _load(side: Regions, format: str | None, predictions: bool, context: Context) -> RegionSet:
    if isinstance(side, str | PathLike):
        return read_regions(Path(side), format, predictions, context)
    if isinstance(side, RegionSet):
        return replace(side, regions=_checked(side.regions))
    if not isinstance(side, Mapping):
        raise InputError(f"expected a path or a mapping from image id to polygons, not {type(side).__name__}")
    return RegionSet(_checked(side))


def _checked(images: Mapping[Any, Iterable["Region | ArrayLike"]]) -> dict[str, list[Region]]:
    regions = {}
    for image, items in images.items():
        where = f"image {image!r}"
        if str(image) in regions:
            raise InputError(f"{where} is given twice")
        # Several toolkits give None for an image without detections.
        given = () if items is None else (_region(item, where) for item in items)
        regions[str(image)] = [region for region in given if region]
    return regions


def _region(item: "Region | ArrayLike", where: str) -> Region | None:
    if isinstance(item, Region):
        # Several times as quick as `replace`.
        return Region(as_pairs(item.points, where), item.text, item.ignored, as_score(item.score, where), item.angle)
    points = as_polygon(item, where)
    return None if is_padding(points) else Region(points)
