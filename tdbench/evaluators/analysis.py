"""Everything that a comparison shows about one detector."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from tdbench.core.analysis import ERROR_KINDS, Analysis, ImageVerdict
from tdbench.core.ragged import starts_of
from tdbench.core.regions import Ints, RegionSet
from tdbench.evaluators.bands import recall_bands
from tdbench.evaluators.error_kinds import sort_errors, tally
from tdbench.evaluators.evaluation import Options, score_overlaps, score_regions
from tdbench.evaluators.image_pairing import line_up
from tdbench.evaluators.overlaps import Overlaps
from tdbench.evaluators.protocols import PROTOCOLS

_IOU_THRESHOLDS = [step / 20 for step in range(6, 19)]


def analyse(
    labels: RegionSet,
    predictions: RegionSet,
    protocols: Sequence[str],
    options: Options,
    with_weak: RegionSet | None = None,
) -> Analysis:
    """`with_weak` also holds the detections below the detector's threshold, and gives the first protocol's curve."""
    overlaps, warnings = line_up(labels, predictions)
    confidences, scored = overlaps.det.scores, overlaps.det.scored
    if not scored:
        options = options._replace(min_score=None)
    scores = score_overlaps(labels, overlaps, warnings, protocols, options._replace(curve=scored))
    if with_weak is not None:
        whole = Options(options.thresholds, curve=any(region.score is not None for region in with_weak))
        scores[0] = replace(scores[0], curve=score_regions(labels, with_weak, [scores[0].protocol], whole)[0].curve)
    main = scores[0]
    kept = overlaps.keeping(confidences >= np.append(np.sort(confidences), np.inf)[main.below_min_score])
    match = PROTOCOLS[main.protocol].matcher(options.thresholds)
    credit = match(kept)
    kinds = sort_errors(kept, credit)
    return Analysis(
        scores,
        errors={kind: tally(kind, kinds, kept, match, main.hmean) for kind in ERROR_KINDS},
        bands=recall_bands(overlaps.gt, credit),
        hmean_by_iou={iou: PROTOCOLS["icdar15"].matcher({"iou": iou})(kept).rates()[2] for iou in _IOU_THRESHOLDS},
        images=_by_image(kept, *kinds),
    )


def _by_image(overlaps: Overlaps, label_kinds: Ints, detection_kinds: Ints) -> dict[str, ImageVerdict]:
    gt, det = overlaps.gt, overlaps.det
    labels, detections = (map(slice, starts_of(side.counts), side.counts.cumsum()) for side in (gt, det))
    return {
        name: ImageVerdict(
            label_kinds[own].tolist(),
            list(compress(det.regions[found], overlaps.present[found])),
            detection_kinds[found][overlaps.present[found]].tolist(),
        )
        for name, own, found in zip(gt.names, labels, detections, strict=True)
    }
