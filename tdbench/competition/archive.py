import json
import zipfile
from collections.abc import Iterable
from pathlib import Path

from tdbench.core.files import require_unused, staged

_SUMMARY = "method.json"


def write_results(folder: Path, outcome: dict[str, object], samples: Iterable[tuple[str, object]]) -> None:
    """Write `results.zip`, replacing an earlier one but not, say, a submission of that name."""
    target = folder / "results.zip"
    if not (zipfile.is_zipfile(target) and zipfile.Path(target, _SUMMARY).exists()):
        require_unused(target)
    with staged(target) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(_SUMMARY, json.dumps(outcome))
        for name, sample in samples:
            archive.writestr(f"{name}.json", json.dumps(sample))
