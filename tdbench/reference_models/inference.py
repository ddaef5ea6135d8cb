from pathlib import Path
from typing import Any

from mmocr.apis import TextDetInferencer
from torch.nn import Module

from tdbench.core.regions import Region, as_points
from tdbench.reference_models.data.pixels import Pixels
from tdbench.reference_models.hooks import read_meta, with_min_score
from tdbench.reference_models.quiet import quiet_mmengine


class Detector:
    """A trained model as a function from a decoded BGR image to regions, by way of MMOCR's inferencer."""

    def __init__(self, config: dict[str, Any], weights: Path) -> None:
        with quiet_mmengine():
            self._inferencer = TextDetInferencer(
                with_min_score(config, read_meta(weights).get("min_score")), str(weights)
            )

    @property
    def network(self) -> list[Module]:
        return [part for name, part in self._inferencer.model.named_children() if name != "data_preprocessor"]

    def __call__(self, image: Pixels) -> list[Region]:
        ((_, batch),) = self._inferencer.preprocess([image])
        (sample,) = self._inferencer.forward(batch)
        found = sample.pred_instances
        return [
            Region(as_points(polygon, "the detector").round(1), score=round(score, 5))
            for polygon, score in zip(found.polygons, found.scores.tolist(), strict=True)
        ]
