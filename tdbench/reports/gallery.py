"""What the gallery's script draws from."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from tdbench.core.analysis import ERROR_KINDS, Kind
from tdbench.core.regions import Region
from tdbench.reports.comparison import Comparison

_MOST_IMAGES = 2000


class Thumbnail(NamedTuple):
    link: str
    size: tuple[int, int]
    """Of the image that it was made from."""


def shown_images(comparison: Comparison) -> list[str]:
    """All of them, or of a large set those with the most errors."""

    def errors(image: str) -> int:
        verdicts = (entrant.analysis.images[image] for entrant in comparison.entrants)
        return sum(kind in ERROR_KINDS for each in verdicts for kind in each.label_kinds + each.detection_kinds)

    return sorted(comparison.labels.regions, key=errors, reverse=True)[:_MOST_IMAGES]


def gallery_data(comparison: Comparison, thumbnails: Mapping[str, Thumbnail]) -> dict[str, Any]:
    entrants = [standing.entrant for standing in comparison.leaderboards[0].standings]
    images = []
    for name in shown_images(comparison):
        labels, verdicts = comparison.labels.regions[name], [each.analysis.images[name] for each in entrants]
        thumbnail = thumbnails.get(name)
        images.append(
            {
                "name": name,
                "link": thumbnail and thumbnail.link,
                "size": thumbnail.size
                if thumbnail
                else _extent([*labels, *(r for each in verdicts for r in each.detections)]),
                "labels": list(map(_outline, labels)),
                "verdicts": [
                    {
                        "labelKinds": each.label_kinds,
                        "detections": list(map(_outline, each.detections)),
                        "detectionKinds": each.detection_kinds,
                    }
                    for each in verdicts
                ],
            }
        )
    return {"kinds": [kind.caption for kind in Kind], "detectors": [each.name for each in entrants], "images": images}


def _outline(region: Region) -> list[Any]:
    caption = " ".join([region.text, "" if region.score is None else f"({region.score:.2f})"]).strip()
    return [region.points.round().astype(int).ravel().tolist(), caption]


def _extent(regions: list[Region]) -> list[int]:
    return (1.05 * np.vstack([(16, 9), *(region.points for region in regions)]).max(axis=0)).astype(int).tolist()
