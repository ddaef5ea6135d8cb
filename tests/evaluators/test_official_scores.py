import json

import pytest

from tdbench import evaluate
from tdbench.evaluators.protocols import PROTOCOLS
from tests.support import official_cases


@pytest.mark.parametrize("case", official_cases("golden.json", PROTOCOLS))
def test_golden(shared, command, case):
    files = [shared / "scoring" / case[side] for side in ("gt", "pred")]
    status, out, _ = command("eval", *files, "--protocol", case["protocol"], "--json", *case["args"])
    (result,) = json.loads(out)["results"]
    expected = {key: value for key, value in case.items() if key not in ("gt", "pred", "args", "protocol")}
    tolerance = 1e-6 if case["protocol"] in ("tiou", "siou", "tedeval", "cleval") else 1e-9
    assert status == 0
    assert {key: result[key] for key in expected} == pytest.approx(expected, abs=tolerance, rel=0)


@pytest.mark.parametrize("case", official_cases("edge_cases.json", PROTOCOLS))
def test_edge_case(folder, case):
    sides = folder("gt", {"gt_img_1.txt": case["gt"]}), folder("pred", {"res_img_1.txt": case["pred"]})
    score = evaluate(*sides, case["protocol"])
    keys = ("tiouPrecision", "tiouRecall") if case["protocol"] == "tiou" else ("precision", "recall")
    assert [score.precision, score.recall] == pytest.approx([case[key] for key in keys], abs=1e-12)
