"""The whole command on generated files of two sizes, a tenth apart: its time and peak memory."""

import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from tests.support import arc, rectangle

# Started from a small process, as a child's peak memory begins at its parent's.
MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def words(count):
    columns = int(count**0.5)
    corners = np.column_stack([np.arange(count) % columns * 70, np.arange(count) // columns * 24])
    return rectangle(10, 10, 70, 30) + corners[:, None]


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


def write(path, images, outlines, ending, seed):
    random = np.random.default_rng(seed)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for image in range(images):
            # Fine contours move whole, since jitter would tangle them.
            shape = outlines.shape if outlines.shape[1] == 4 else (len(outlines), 1, 2)
            rows = (outlines + random.integers(0, 4, shape)).astype(int).reshape(len(outlines), -1).tolist()
            archive.writestr(f"img_{image}.txt", "".join(",".join(map(str, row)) + ending for row in rows))


@pytest.mark.parametrize(("work", "size"), [(work, size // part) for work, size in SIZES.items() for part in (10, 1)])
def test_growth(benchmark, report, tmp_path, work, size):
    images, labels, detections = WORK[work](size)
    write(tmp_path / "gt.zip", images, labels, ",word\n", seed=0)
    write(tmp_path / "pred.zip", images, detections, ",0.9\n", seed=1)
    command = [sys.executable, "-m", "tdbench", "eval", tmp_path / "gt.zip", tmp_path / "pred.zip", "--json"]
    output = benchmark.pedantic(subprocess.check_output, [[sys.executable, "-c", MEASURE, *command]], rounds=1)
    printed, peak = output.splitlines()
    report(peak_gigabytes=int(peak) / (1e9 if sys.platform == "darwin" else 1e9 / 1024))
    assert json.loads(printed)["results"][0]["hmean"] > 0.99
