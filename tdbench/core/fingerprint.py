import json
from hashlib import file_digest, sha256
from itertools import islice
from pathlib import Path

from tdbench.core.outlines import Outlines
from tdbench.core.regions import RegionSet


def fingerprint_labels(labels: RegionSet, with_text: bool = False) -> str:
    """A digest of the outlines and ignore flags, whatever the files' names, order or format."""
    regions = list(labels)
    outlines = Outlines.of([region.points for region in regions])
    # Adding zero turns -0.0 into 0.0.
    points = (outlines.points.astype("<f4") + 0).tobytes()
    marks = [
        b"ignored" if region.ignored else b"%d" % len(region.text) if with_text else b"cared" for region in regions
    ]
    starts, ends = (8 * outlines.starts).tolist(), (8 * (outlines.starts + outlines.counts)).tolist()
    parts = iter([points[start:end] + mark for start, end, mark in zip(starts, ends, marks, strict=True)])
    images = sorted(sha256(b"".join(islice(parts, len(image)))).digest() for image in labels.regions.values())
    return sha256(b"".join(images)).hexdigest()[:8]


def fingerprint_json(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def fingerprint_file(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
