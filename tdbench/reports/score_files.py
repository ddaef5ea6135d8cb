"""The files that `tdbench eval` writes. Each may replace an earlier one of its kind, and nothing else."""

from pathlib import Path

import numpy as np

from tdbench.core.errors import InputError
from tdbench.core.files import require_unused, write_text
from tdbench.core.record import RunRecord
from tdbench.core.score import CurvePoint, Score
from tdbench.core.version import VERSION

_CURVE_HEADER = ",".join(["protocol", *CurvePoint._fields]) + "\n"


def write_score_files(model: str, scores: dict[str, Score], record: Path | None, curve: Path | None) -> None:
    if record and curve and record.resolve() == curve.resolve():
        raise InputError(f"{record} cannot be both the record and the curve")
    for target, is_ours in ((record, _is_scoring_record), (curve, _is_curve)):
        if target and not (target.is_file() and (not target.stat().st_size or is_ours(target))):
            require_unused(target)
    if record:
        RunRecord(model=model, scores=scores, versions={"tdbench": VERSION, "numpy": np.__version__}).save(record)
    if curve:
        rows = (",".join(map(str, [name, *point])) + "\n" for name, score in scores.items() for point in score.curve)
        write_text(curve, _CURVE_HEADER + "".join(rows))


def _is_scoring_record(path: Path) -> bool:
    try:
        return type(RunRecord.load(path)) is RunRecord
    except InputError:
        return False


def _is_curve(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_CURVE_HEADER)) == _CURVE_HEADER.encode()
