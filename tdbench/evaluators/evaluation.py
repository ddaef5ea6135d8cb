"""From two sets of regions to scores."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tdbench.core.errors import InputError, look_up
from tdbench.core.fingerprint import fingerprint_labels
from tdbench.core.names import match_names
from tdbench.core.regions import Region, RegionSet
from tdbench.core.score import Score
from tdbench.evaluators.overlaps import Overlaps
from tdbench.evaluators.protocols import PROTOCOLS, apply_protocol


def check_settings(protocols: Sequence[str], thresholds: Mapping[str, float]) -> None:
    settable = {key for name in protocols for key in look_up(PROTOCOLS, name, "protocol").thresholds}
    for key, value in thresholds.items():
        if key not in settable:
            raise InputError(f"{key} does not apply to {', '.join(protocols)}")
        if not 0 < value <= 1:
            raise InputError(f"{key} must be above 0 and at most 1, not {value}")


def score_regions(
    labels: RegionSet,
    predictions: RegionSet,
    protocols: Sequence[str],
    thresholds: Mapping[str, float] | None = None,
    min_score: float | None = None,
) -> list[Score]:
    """One score a protocol. The labels define the images; one without predictions counts as missed."""
    check_settings(protocols, thresholds or {})
    detections, pairing_warnings = _detections_by_label_image(labels, predictions)
    if min_score is not None:
        detections = _at_least(detections, min_score)
    overlaps = Overlaps(list(labels.regions.values()), detections)
    warnings = (*labels.warnings, *predictions.warnings, *pairing_warnings, *_shape_warnings(overlaps))
    inputs = {"score": "all" if min_score is None else min_score, "gt": fingerprint_labels(labels)}
    scores = (apply_protocol(name, overlaps, thresholds or {}, inputs) for name in protocols)
    return [replace(score, warnings=warnings + score.warnings) for score in scores]


def _detections_by_label_image(labels: RegionSet, predictions: RegionSet) -> tuple[list[list[Region]], list[str]]:
    images = labels.regions
    if not images:
        raise InputError("the ground truth holds no images")
    names = match_names(images, predictions.regions)
    if not names:
        raise InputError(
            f"0 of {len(images)} images paired: the labels are for {_some(list(images))}, "
            f"the predictions for {_some(list(predictions.regions))}"
        )
    warnings = []
    if missing := [image for image in images if image not in names]:
        warnings.append(
            f"{len(missing)} of {len(images)} images have no predictions and count as missed ({_some(missing)})"
        )
    if strays := sorted(predictions.regions.keys() - names.values()):
        warnings.append(f"predictions for {len(strays)} images without labels were left out ({_some(strays)})")
    return [predictions.regions[names[image]] if image in names else [] for image in images], warnings


def _at_least(detections: list[list[Region]], min_score: float) -> list[list[Region]]:
    if not math.isfinite(min_score):
        raise InputError(f"the minimum score must be finite, not {min_score}")
    if any(region.score is None for image in detections for region in image):
        raise InputError("a minimum score was given, but the predictions have no scores")
    return [[region for region in image if (region.score or 0) >= min_score] for image in detections]


def _shape_warnings(overlaps: Overlaps) -> list[str]:
    warnings = []
    for name, side in (("labels", overlaps.gt), ("detections", overlaps.det)):
        if invalid := int((~side.valid & ~side.ignored).sum()):
            warnings.append(f"{invalid} {name} are degenerate or cross themselves")
    if overlaps.gt.ignored.all():
        warnings.append("nothing was scored: the labels hold no text that is not ignored")
    return warnings


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (", …" if len(names) > 3 else "") if names else "no image"
