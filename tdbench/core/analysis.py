"""What a comparison knows about one detector: the evaluators work it out, and the report draws it."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from tdbench.core.regions import Region
from tdbench.core.score import Score


class Kind(IntEnum):
    """What became of a label or a detection."""

    CORRECT = 0
    IGNORED = 1
    MISSED = 2
    BACKGROUND = 3
    DUPLICATE = 4
    BADLY_FITTED = 5
    SPLIT = 6
    MERGED = 7

    @property
    def caption(self) -> str:
        return self.name.lower().replace("_", " ")


ERROR_KINDS = tuple(kind for kind in Kind if kind > Kind.IGNORED)


class ErrorTally(NamedTuple):
    labels: int
    detections: int
    gain: float
    """In Hmean, as a fraction, if these were put right and nothing else changed."""


class Band(NamedTuple):
    """The labels whose measure lies in one range."""

    name: str
    labels: int
    recall: float


class ImageVerdict(NamedTuple):
    label_kinds: list[int]
    detections: list[Region]
    detection_kinds: list[int]


@dataclass(frozen=True)
class Analysis:
    scores: list[Score]
    """The rest follows the first one's protocol."""
    errors: dict[Kind, ErrorTally]
    bands: dict[str, list[Band]]
    """By the measure that parts them."""
    hmean_by_iou: dict[float, float]
    images: dict[str, ImageVerdict]
