"""The run record: what one trained model scored, on what, and how it was made."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from tdbench.core.errors import InputError
from tdbench.core.files import write_text
from tdbench.core.score import Score

RECORD = "record.json"
FORMAT_VERSION = 1
GENERATED = "generated"
"""The name of the data set that stands in for the real ones."""


@dataclass(frozen=True)
class DataSummary:
    name: str
    title: str
    train_images: int
    test_images: int
    fingerprint: str
    shortfalls: list[str]
    """How the data differ from the whole published set."""


@dataclass(frozen=True)
class Training:
    steps: int
    images_seen: int
    seconds: float
    hardware: str
    threads: int
    profile_schedule: bool
    """False where the user set a budget of their own."""


@dataclass(frozen=True)
class Timing:
    fps: float
    """From a decoded image to final polygons, one image at a time."""
    frames: int
    hardware: str
    threads: int


@dataclass(frozen=True)
class RunRecord:
    model: str
    profile: str
    data: DataSummary
    training: Training
    scores: dict[str, Score]
    """By protocol."""
    scores_by_size: dict[str, dict[str, Score]]
    """By protocol, then by size class."""
    config: dict[str, Any]
    versions: dict[str, str]
    timing: Timing | None = None

    def save(self, path: Path) -> None:
        write_text(path, json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}, indent=1) + "\n")

    @classmethod
    def load(cls, path: Path) -> "RunRecord":
        try:
            fields = json.loads(path.read_text(encoding="utf-8"))
            if (version := fields.pop("format_version")) != FORMAT_VERSION:
                raise ValueError(f"it has format version {version}, and this tdbench reads {FORMAT_VERSION}")
            return cls(
                **fields
                | {
                    "data": DataSummary(**fields["data"]),
                    "training": Training(**fields["training"]),
                    "timing": fields["timing"] and Timing(**fields["timing"]),
                    "scores": _scores(fields["scores"]),
                    "scores_by_size": {name: _scores(sizes) for name, sizes in fields["scores_by_size"].items()},
                }
            )
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{path}: cannot read the run record ({error})") from None


def _scores(stored: dict[str, dict[str, Any]]) -> dict[str, Score]:
    return {name: replace(Score(**score), warnings=tuple(score["warnings"])) for name, score in stored.items()}
