import json
import subprocess
import sys

import pytest

from tests.support import rectangle, row

WORD = rectangle(100, 10, 160, 30)


@pytest.fixture
def gt(folder):
    return folder("gt", {"gt_a.txt": row(WORD, "UP"), "gt_b.txt": row(WORD, "UP")})


def test_results_go_to_stdout_and_warnings_to_stderr(command, folder, gt):
    pred = folder("pred", {"res_a.txt": row(WORD[:, ::-1])})
    status, out, err = command("eval", gt, pred, "--protocol", "icdar15,tiou", "--yx", "--json")
    results = json.loads(out)["results"]
    assert (status, [(result["protocol"], result["recall"]) for result in results]) == (
        0,
        [("icdar15", 0.5), ("tiou", 0.5)],
    )
    assert err.count("1 of 2 images have no predictions") == 1


def test_the_label_format_picks_the_protocol(command, folder):
    labels, pred = folder("gt", {"IMG_1.gt": "0 0 100 10 60 20 0"}), folder("pred", {"mine.txt": row(WORD)})
    assert command("eval", labels / "IMG_1.gt", pred / "mine.txt")[1].startswith("td500: precision 100.00%")


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({}, [], "0 of 2 images paired"),
        ({"a.txt": "\n1,2,x"}, [], "a.txt:2"),
        ({"a.txt": ""}, ["--protocol", "voc"], "unknown protocol 'voc'"),
        ({"a.txt": ""}, ["--tr", "0.8"], "tr does not apply"),
        ({"a.txt": ""}, ["--pred-format", "yolo"], "unknown format"),
    ],
)
def test_bad_input_exits_2(command, folder, gt, files, options, message):
    status, out, err = command("eval", gt, folder("pred", files), *options)
    assert (status, out) == (2, "")
    assert message in err


def test_scoring_imports_nothing_heavy(gt):
    script = (
        "import sys; from tdbench.cli.main import main; main(['eval', sys.argv[1], sys.argv[1]]);"
        "print({'torch', 'pandas', 'matplotlib', 'scipy', 'PIL'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, gt], text=True).endswith("set()\n")
