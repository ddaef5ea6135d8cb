"""What `tdbench speed` measured: several detectors, on the same images in one run."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from tdbench.core.errors import InputError
from tdbench.core.files import write_text

FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Speed:
    detector: str
    median_ms: float
    p95_ms: float
    spread_ms: float
    """Between the quartiles."""
    preprocessing_ms: float | None
    network_ms: float | None
    postprocessing_ms: float | None
    detections: float
    """An image."""
    reference_ratio: float | None
    """A frame's time in units of the reference workload's. It says nothing about a GPU."""
    peak_memory_mb: int | None
    peak_gpu_memory_mb: int | None
    hardware: str
    precision: str | None
    threads: int
    batch: int = 1
    versions: dict[str, str]
    note: str
    frames_ms: list[float]

    @property
    def fps(self) -> float:
        return 1000 / max(self.median_ms, 0.01)


@dataclass(frozen=True)
class SpeedRecord:
    images: str
    fingerprint: str
    """Of the images."""
    scale: str
    speeds: list[Speed]

    def as_json(self) -> str:
        stored = {"format_version": FORMAT_VERSION, **asdict(self)}
        stored["speeds"] = [asdict(speed) | {"fps": round(speed.fps, 3)} for speed in self.speeds]
        # One line for each list of numbers.
        return re.sub(r"\n +(?=\d)|(?<=\d)\n +(?=])", "", json.dumps(stored, indent=1)) + "\n"

    def save(self, path: Path) -> None:
        write_text(path, self.as_json())

    @classmethod
    def load(cls, path: Path) -> "SpeedRecord":
        try:
            stored = json.loads(path.read_bytes())
            if (version := stored.pop("format_version")) != FORMAT_VERSION or "speeds" not in stored:
                raise ValueError(f"it is another kind of record, or of format version {version}")
            speeds = [Speed(**{key: each[key] for key in each if key != "fps"}) for each in stored.pop("speeds")]
            return cls(**stored, speeds=speeds)
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise InputError(f"{path}: cannot read the speed record ({error})") from None
