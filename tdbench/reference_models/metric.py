from collections.abc import Sequence
from typing import Any

from mmengine.evaluator import BaseMetric
from mmocr.registry import METRICS

from tdbench.core.regions import Region, RegionSet, as_points
from tdbench.evaluators.evaluation import check_settings, score_regions


@METRICS.register_module()
class TextDetectionMetric(BaseMetric):
    """Any tdbench protocol as an MMOCR metric. Unlike `HmeanIOUMetric`, it searches no score threshold."""

    def __init__(
        self,
        protocol: str = "icdar15",
        min_score: float | None = None,
        collect_device: str = "cpu",
        prefix: str | None = None,
        **thresholds: float,
    ) -> None:
        check_settings([protocol], thresholds)
        super().__init__(collect_device, prefix or protocol)
        self.protocol, self.min_score, self.thresholds = protocol, min_score, thresholds

    def process(self, data_batch: object, data_samples: Sequence[dict[str, Any]]) -> None:
        for sample in data_samples:
            truth, found, where = (
                sample["gt_instances"],
                sample["pred_instances"],
                sample.get("img_path", "a sample"),
            )
            labels = [
                Region(as_points(polygon, where), ignored=bool(ignored))
                for polygon, ignored in zip(truth["polygons"], truth["ignored"], strict=True)
            ]
            detections = [
                Region(as_points(polygon, where), score=float(score))
                for polygon, score in zip(found["polygons"], found["scores"], strict=True)
            ]
            self.results.append((labels, detections))

    def compute_metrics(self, results: list[tuple[list[Region], list[Region]]]) -> dict[str, float]:
        labels, predictions = (
            RegionSet({str(index): image[side] for index, image in enumerate(results)}) for side in (0, 1)
        )
        (score,) = score_regions(labels, predictions, [self.protocol], self.thresholds, self.min_score)
        return {"precision": score.precision, "recall": score.recall, "hmean": score.hmean}
