import hashlib
import json
from pathlib import Path

from tdbench.core.regions import RegionSet


def fingerprint_labels(labels: RegionSet) -> str:
    """A digest of the outlines and ignore flags, whatever the files' names, order or format."""
    images = sorted(
        hashlib.sha256(
            b"".join(
                # Adding zero turns -0.0 into 0.0.
                (region.points.astype("<f4") + 0).tobytes() + (b"ignored" if region.ignored else b"cared")
                for region in regions
            )
        ).digest()
        for regions in labels.regions.values()
    )
    return hashlib.sha256(b"".join(images)).hexdigest()[:8]


def fingerprint_json(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def fingerprint_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
