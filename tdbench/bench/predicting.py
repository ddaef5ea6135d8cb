"""Running a detector over a folder of images, resumably."""

import json
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from tdbench.bench.detectors.interface import Detector
from tdbench.bench.progress import progress_bar
from tdbench.converters.drawing import DETECTION_COLOUR, draw_outlines
from tdbench.converters.images import load_image, save_jpeg
from tdbench.converters.writers import write_regions
from tdbench.core.errors import InputError
from tdbench.core.files import OWNER_MARK, PREDICTIONS, claim_folder, require_same_identity, write_text
from tdbench.core.fingerprint import fingerprint_file
from tdbench.core.regions import Region, RegionSet
from tdbench.core.version import VERSION

OVERLAYS = "overlays"


def predict_folder(name: str, detector: Detector, images: Mapping[str, Path], out: Path, draw: bool) -> RegionSet:
    """Leave the predictions in `out`. Unreadable images are left out, with a warning each."""
    versions = {"tdbench": VERSION} | detector.versions
    identity = {"detector": name, "fingerprint": detector.fingerprint, "precision": detector.precision, **versions}
    predictions = RegionSet({})
    with claim_folder(out, "a detector's predictions"):
        require_same_identity(out, identity)
        # Its presence says that the run is whole.
        (out / PREDICTIONS).unlink(missing_ok=True)
        with progress_bar("Detecting", len(images)) as bar:
            for image, path in images.items():
                try:
                    predictions.regions[image] = _predict(detector, path, image, out, draw)
                except _UnreadableImage as error:
                    predictions.warnings.append(f"{error}; it counts as missed")
                bar.update()
        if not predictions.regions:
            raise InputError(f"no image could be read; the first: {predictions.warnings[0]}")
        write_regions(predictions, out / PREDICTIONS, "icdar")
    return predictions


class _UnreadableImage(Exception):
    pass


def _predict(detector: Detector, path: Path, name: str, out: Path, draw: bool) -> list[Region]:
    saved, overlay = out / OWNER_MARK / "found" / f"{name}.json", out / OVERLAYS / f"{name}.jpg"
    try:
        digest = fingerprint_file(path)
        regions = _recall(saved, digest)
        if regions is not None and (overlay.exists() or not draw):
            return regions
        image = load_image(path)
    except (InputError, OSError) as error:
        raise _UnreadableImage(error) from None
    if regions is None:
        regions = _detect(detector, np.asarray(image), path)
        overlay.unlink(missing_ok=True)
        write_text(saved, json.dumps([digest, [[each.points.tolist(), each.text, each.score] for each in regions]]))
    if draw:
        draw_outlines(image, regions, DETECTION_COLOUR)
        save_jpeg(image, overlay)
    return regions


def _recall(saved: Path, digest: str) -> list[Region] | None:
    if not saved.exists():
        return None
    earlier, found = json.loads(saved.read_bytes())
    return [Region(np.array(points), text, score=score) for points, text, score in found] if earlier == digest else None


def _detect(detector: Detector, pixels: np.ndarray, path: Path) -> list[Region]:
    try:
        with redirect_stdout(sys.stderr):
            return detector.detect(detector.in_its_order(pixels))
    except Exception as error:  # It is the detector's, which may be the user's code.
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{path}: the detector failed ({cause}); the images before it are kept") from None
