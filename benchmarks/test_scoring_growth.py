"""The whole command on generated files of two sizes, a tenth apart: its time and peak memory."""

import json

import numpy as np
import pytest

from benchmarks.support import run_python, words, write_rows
from tests.support import arc


def contours(vertices):
    return 10 * arc(2, vertices // 2, vertices // 2) + np.arange(5)[:, None, None] * [0, 1500]


# Each gives the number of images, their labels and their detections.
WORK = {
    "images": lambda size: (size, words(10), words(10)),
    "words-on-a-page": lambda size: (1, words(size), words(size)),
    "contour-points": lambda size: (500, contours(14), contours(size)),
    "contour-points-on-both-sides": lambda size: (500, contours(size), contours(size)),
}
SIZES = {"images": 100_000, "words-on-a-page": 100_000, "contour-points": 800, "contour-points-on-both-sides": 800}


@pytest.mark.parametrize(("work", "size"), [(work, size // part) for work, size in SIZES.items() for part in (10, 1)])
def test_growth(benchmark, report, tmp_path, work, size):
    images, labels, detections = WORK[work](size)
    write_rows(tmp_path / "gt.zip", images, labels, ",word\n", seed=0)
    write_rows(tmp_path / "pred.zip", images, detections, ",0.9\n", seed=1)
    arguments = "-m", "tdbench", "eval", tmp_path / "gt.zip", tmp_path / "pred.zip", "--json"
    printed, peak = benchmark.pedantic(run_python, arguments, rounds=1)
    report(peak_gigabytes=peak)
    assert json.loads(printed)["results"][0]["hmean"] > 0.99
