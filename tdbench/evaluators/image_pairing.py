"""Lining predictions up with labels. The labels define the images; one without predictions counts as missed."""

from tdbench.core.errors import InputError
from tdbench.core.names import match_names, some_of
from tdbench.core.regions import IGNORE_MARK, RegionSet
from tdbench.evaluators.overlaps import Overlaps
from tdbench.evaluators.side import Side


def line_up(labels: RegionSet, predictions: RegionSet) -> tuple[Overlaps, list[str]]:
    """The overlaps, and a warning for each kind of thing that was missing, unpaired or malformed."""
    images, found = labels.regions, predictions.regions
    if not images:
        raise InputError("the ground truth holds no images")
    names = match_names(images, found)
    if not names:
        raise InputError(
            f"0 of {len(images)} images paired: the labels are for {some_of(images)}, "
            f"the predictions for {some_of(found)}"
        )
    warnings = [*labels.warnings, *predictions.warnings]
    if missing := [image for image in images if image not in names]:
        warnings.append(
            f"{len(missing)} of {len(images)} images have no predictions and count as missed ({some_of(missing)})"
        )
    if strays := sorted(found.keys() - names.values()):
        warnings.append(f"predictions for {len(strays)} images without labels were left out ({some_of(strays)})")

    gt, det = Side.of(images), Side.of({image: found[names[image]] if image in names else [] for image in images})
    for kind, side in (("labels", gt), ("detections", det)):
        if (invalid := ~side.valid & ~side.ignored).any():
            first = side.place(invalid.argmax())
            advice = "; list the corners around the outline, not row by row" if invalid.mean() > 0.5 else ""
            warnings.append(f"{invalid.sum()} {kind} are degenerate or cross themselves (first in {first}){advice}")
    if unflagged := sum(region.text == IGNORE_MARK and not region.ignored for region in gt.regions):
        warnings.append(f"{unflagged} labels read {IGNORE_MARK} but are not flagged as ignored, so they count")
    if gt.ignored.all():
        warnings.append("nothing was scored: the labels hold no text that is not ignored")
    return Overlaps(gt, det), warnings
