import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tdbench.competition.parameters import DEFAULTS
from tdbench.converters.readers import read_sources
from tdbench.converters.sources import load_sources
from tdbench.core.errors import InputError
from tdbench.core.names import match_names
from tdbench.core.ragged import starts_of
from tdbench.core.regions import Ints, RegionSet
from tdbench.evaluators.credit import harmonic_mean
from tdbench.evaluators.evaluation import hints_for
from tdbench.evaluators.image_pairing import line_up
from tdbench.evaluators.iou import first_come, without_ignored
from tdbench.evaluators.ranking import average_precision
from tdbench.evaluators.side import Side

_MOST_DETECTIONS_IN_A_MATRIX = 100


class Submission:
    """Predictions matched to labels, and the results in the script's terms."""

    def __init__(self, gt: Path, pred: Path, parameters: dict[str, Any]) -> None:
        self._parameters = parameters
        labels, predictions = self._read(gt, "GT"), self._read(pred, "DET")
        overlaps, self.warnings = line_up(labels, predictions)
        self._submitted = match_names(labels.regions, predictions.regions)
        if parameters["CONFIDENCES"] and len(overlaps.det) and not overlaps.det.scored:
            raise InputError(f"{pred}: CONFIDENCES is set, but the predictions have no scores")
        self._overlaps = overlaps = overlaps.by_score()
        self._credit = without_ignored(overlaps, parameters["AREA_PRECISION_CONSTRAINT"])
        self._matches = first_come(overlaps, self._credit, overlaps.iou > parameters["IOU_CONSTRAINT"])
        self._credit.award(overlaps.g[self._matches], overlaps.d[self._matches])

    def _read(self, path: Path, side: str) -> RegionSet:
        sources, pattern = load_sources(path), self._parameters[f"{side}_SAMPLE_NAME_2_ID"]
        skipped = []
        if pattern and pattern != DEFAULTS[f"{side}_SAMPLE_NAME_2_ID"]:
            names = [(source, re.match(pattern, Path(source.name).name)) for source in sources]
            skipped = [source.name for source, name in names if not name]
            sources = [
                source._replace(image=name[min(name.lastindex or 0, 1)] or name[0]) for source, name in names if name
            ]
        regions = read_sources(sources, "box" if self._parameters["LTRB"] else None, predictions=side == "DET")
        if skipped:
            regions.warnings.append(
                f"{len(skipped)} files do not match {pattern} and were skipped (first: {skipped[0]})"
            )
        return regions

    def method(self) -> dict[str, float]:
        precision, recall, hmean = self._credit.rates()
        ap = self._average_precision(np.arange(len(self._overlaps.det)), int(self._credit.gt_cared.sum()))
        return {"recall": recall, "precision": precision, "hmean": hmean, "AP": ap}

    def hints(self) -> tuple[str, ...]:
        return hints_for(self._overlaps, self._credit.rates()[2])

    def _average_precision(self, detections: Ints, labels: int) -> float:
        det, cared = self._overlaps.det, detections[self._credit.det_cared[detections]]
        return average_precision(det.scores[cared], self._credit.det_matched[cared], labels) if det.scored else 0

    def samples(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each image's name and results. Its detections are numbered by falling score."""
        if not self._parameters["PER_SAMPLE_RESULTS"]:
            return
        overlaps, credit = self._overlaps, self._credit
        gt, det, iou = overlaps.gt, overlaps.det, overlaps.iou
        ranked = np.lexsort((-det.scores, det.image))
        first_label, first_detection = starts_of(gt.counts), starts_of(det.counts)
        g = overlaps.g - first_label[gt.image[overlaps.g]]
        d = np.argsort(ranked)[overlaps.d] - first_detection[det.image[overlaps.d]]
        first_pair = np.searchsorted(overlaps.g, [*first_label, len(gt)])
        matched = np.isin(np.arange(len(g)), self._matches)
        gt_points, det_points = self._points(gt), self._points(det)
        bare_numbers = all(re.fullmatch(r"img_\d+", name) for name in gt.names)

        for image, name in enumerate(gt.names):
            labels = slice(first_label[image], first_label[image] + gt.counts[image])
            detections = ranked[first_detection[image] :][: det.counts[image]]
            pairs = np.arange(first_pair[image], first_pair[image + 1])
            hits = [{"gt": int(g[pair]), "det": int(d[pair])} for pair in pairs[matched[pairs]]]
            gt_cared, det_cared = credit.gt_cared[labels], credit.det_cared[detections]
            matrix = np.zeros((0, 0))
            if len(detections) <= _MOST_DETECTIONS_IN_A_MATRIX:
                shape = len(gt_cared), len(det_cared)
                matrix = np.zeros((1, 1) if 0 in shape else shape)
                matrix[g[pairs], d[pairs]] = iou[pairs]
            wanted, offered = int(gt_cared.sum()), int(det_cared.sum())
            recall = len(hits) / wanted if wanted else 1.0
            precision = len(hits) / offered if offered else float(not wanted)
            sample = {
                "precision": precision,
                "recall": recall,
                "hmean": harmonic_mean(precision, recall),
                "pairs": hits,
                "AP": self._average_precision(detections, wanted) if wanted else precision,
                "iouMat": matrix.tolist(),
                "gtPolPoints": gt_points[labels],
                "detPolPoints": [det_points[detection] for detection in detections],
                "gtDontCare": np.flatnonzero(~gt_cared).tolist(),
                "detDontCare": np.flatnonzero(~det_cared).tolist(),
                "evaluationParams": self._parameters,
            }
            yield (
                name.removeprefix("img_") if bare_numbers else name,
                sample | {"evaluationLog": _log(sample, name in self._submitted)},
            )

    def _points(self, side: Side) -> list[list[float]]:
        if self._parameters["LTRB"]:
            return side.outlines.bounds.tolist()
        return [points.ravel().tolist() for points in side.outlines.split()]


def _log(sample: dict[str, Any], submitted: bool) -> str:
    lines = []
    for side in ("gt", "det") if submitted else ("gt",):
        regions, ignored = len(sample[f"{side}PolPoints"]), len(sample[f"{side}DontCare"])
        lines.append(f"{side.upper()} polygons: {regions}" + (f" ({ignored} don't care)" if ignored else ""))
    lines += [f"Match GT #{pair['gt']} with Det #{pair['det']}" for pair in sample["pairs"]]
    return "".join(f"{line}\n" for line in lines)
