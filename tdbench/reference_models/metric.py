from collections.abc import Sequence
from typing import Any

from mmengine.evaluator import BaseMetric
from mmocr.registry import METRICS

from tdbench.core.regions import Region, RegionSet, as_pairs
from tdbench.evaluators.evaluation import MinScore, Options, score_regions
from tdbench.evaluators.protocols import check_settings


@METRICS.register_module()
class TextDetectionMetric(BaseMetric):
    """Any tdbench protocol as an MMOCR metric. Unlike `HmeanIOUMetric`, it tunes no score threshold unless asked to."""

    def __init__(
        self,
        protocol: str = "icdar15",
        min_score: MinScore = None,
        collect_device: str = "gpu",
        prefix: str | None = None,
        **thresholds: float,
    ) -> None:
        """The default `collect_device` gathers through the process group, on CPUs too; "cpu" needs a shared folder."""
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
                Region(as_pairs(polygon, where), ignored=ignored)
                for polygon, ignored in zip(truth["polygons"], _as_list(truth["ignored"]), strict=True)
            ]
            detections = [
                Region(as_pairs(polygon, where), score=score)
                for polygon, score in zip(found["polygons"], _as_list(found["scores"]), strict=True)
            ]
            self.results.append((labels, detections))

    def compute_metrics(self, results: list[tuple[list[Region], list[Region]]]) -> dict[str, float]:
        labels, predictions = (
            RegionSet({str(index): image[side] for index, image in enumerate(results)}) for side in (0, 1)
        )
        (score,) = score_regions(labels, predictions, [self.protocol], Options(self.thresholds, self.min_score))
        figures = {"precision": score.precision, "recall": score.recall, "hmean": score.hmean}
        return figures | ({"min_score": score.min_score} if self.min_score == "best" and score.min_score else {})


def _as_list(values: Any) -> list[Any]:
    """At once, since taking a tensor's items one by one costs more than scoring them."""
    return values.tolist() if hasattr(values, "tolist") else list(values)
