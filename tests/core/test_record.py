import json
from pathlib import Path

import numpy as np
import pytest

from tdbench import InputError, evaluate_all
from tdbench.core.record import RunRecord, TrainingRecord
from tests.strategies import scene

VERSION_1 = Path(__file__).parent / "data/record-version-1.json"


def holds(new, old):
    return all(holds(new[key], value) for key, value in old.items()) if isinstance(old, dict) else new == old


def test_version_1_opens_whole(tmp_path):
    TrainingRecord.load(VERSION_1).save(tmp_path / "again.json")
    old, new = (json.loads(path.read_text()) for path in (VERSION_1, tmp_path / "again.json"))
    assert holds(new, old | {"format_version": 2})


def test_a_scoring_record_comes_back(tmp_path):
    scores = evaluate_all(*scene(np.random.default_rng(0), "quads"), ["mmocr", "cleval"], curve=True)
    record = RunRecord(model="mine", scores=scores, versions={})
    record.save(tmp_path / "record.json")
    assert RunRecord.load(tmp_path / "record.json") == record
    with pytest.raises(InputError, match="not the record of a training run"):
        TrainingRecord.load(tmp_path / "record.json")
