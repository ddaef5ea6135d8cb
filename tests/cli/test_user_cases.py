"""Faults that other tools' bug reports describe, through the command."""

import json
import zipfile

import numpy as np
import pytest

from tests.support import rectangle, row


def R(*box, text=()):
    return row(rectangle(*box), *text)


SQUARE, LINE, BOW_TIE = R(0, 0, 10, 10), R(0, 0, 100, 10), "50,50,60,60,60,50,50,60\n"
WORDS = R(0, 0, 45, 10) + R(55, 0, 100, 10)
SCORED = R(0, 0, 10, 10, text=["0.95"]) + R(50, 0, 60, 10, text=["0.4"])
HASHES = (
    "x: [[0 10 10 0]], y: [[0 0 10 10]], ornt: [u'h'], transcriptions: [u'No#1']\n"
    "x: [[50 60 60 50]], y: [[0 0 10 10]], ornt: [u'#'], transcriptions: [u'#']\n"
)
SCATTERED = "".join(R(x, y, x + 90, y + 30) for x, y in np.indices((40, 25)).reshape(2, -1).T * 500)
Y_FIRST = "10,100,10,160,30,160,30,100"
# Labels, predictions, options, precision and recall, and what must be said.
CASES = {
    "winding": ("10,0,20,10,10,20,0,10", "0,10,10,20,20,10,10,0", "", (1, 1), ""),
    "flat polygon": (SQUARE, SQUARE + "5,50,6,50,7,50", "", (0.5, 1), "1 detections are degenerate"),
    "bow tie": (SQUARE, SQUARE + BOW_TIE, "", (0.5, 1), "cross themselves"),
    "bow tie dropped": (SQUARE, SQUARE + BOW_TIE, "--protocol ctw1500", (1, 1), "1 invalid detections were dropped"),
    "enough for iou": (LINE, R(0, 0, 60, 10), "", (1, 1), ""),
    "too little for totaltext": (LINE, R(0, 0, 60, 10), "--protocol totaltext", (0, 0), ""),
    "official deteval": (LINE, R(0, 0, 75, 10), "--protocol totaltext", (1, 1), "tr:0.7|tp:0.6"),
    "matlab deteval": (LINE, R(0, 0, 75, 10), "--protocol totaltext --tr 0.8 --tp 0.4", (0, 0), "tr:0.8|tp:0.4"),
    "lines against words": (WORDS, LINE, "", (0, 0), "merged"),
    "merge credited": (WORDS, LINE, "--protocol totaltext", (0.8, 0.8), ""),
    "threshold not tuned": (SQUARE, SCORED, "", (0.5, 1), "score:all"),
    "threshold tuned": (SQUARE, SCORED, "--protocol mmocr", (1, 1), "from 0.5 (tuned on this set"),
    "threshold tuned on request": (SQUARE, SCORED, "--min-score best", (1, 1), "from 0.95 (tuned on this set"),
    "image without text": ([SQUARE, ""], [SQUARE, SQUARE], "", (0.5, 1), ""),
    "missing file": ([SQUARE, SQUARE], [SQUARE], "", (1, 0.5), "1 of 2 images have no predictions"),
    "hash in a word": (HASHES, SQUARE + R(50, 0, 60, 10), "", (1, 1), "totaltext:"),
    "everything ignored": (R(0, 0, 10, 10, text=["###"]), SQUARE, "", (0, 0), "nothing was scored"),
    "y first": (R(100, 10, 160, 30), Y_FIRST, "", (0, 0), "--yx"),
    "y first, declared": (R(100, 10, 160, 30), Y_FIRST, "--yx", (1, 1), ""),
    "boxes against quads": ('0, 0, 20, 10, "UP"', R(0, 0, 20, 10), "", (1, 1), ""),
    "huge canvas": (SCATTERED, SCATTERED, "", (1, 1), ""),
}


@pytest.mark.parametrize(("gt", "pred", "options", "rates", "said"), CASES.values(), ids=CASES)
def test_case(command, folder, gt, pred, options, rates, said):
    sides = [
        folder(
            role, {f"{role}_img_{n}.txt": text for n, text in enumerate([files] if isinstance(files, str) else files)}
        )
        for role, files in (("gt", gt), ("res", pred))
    ]
    status, out, err = command("eval", *sides, *options.split())
    (result,) = json.loads(command("eval", *sides, *options.split(), "--json")[1])["results"]
    assert (status, result["precision"], result["recall"]) == pytest.approx((0, *rates))
    assert said in out + err


@pytest.mark.parametrize(
    "name",
    ["res_img_4.txt", "4.txt", "0004.csv", "IMG_4.JPG.txt", "pred_img_4.txt", "img_4_result.tsv", "a\\img_4.txt"],
)
def test_naming_schemes_pair(command, folder, tmp_path, name):
    with zipfile.ZipFile(tmp_path / "gt.zip", "w") as archive:
        archive.writestr("../labels/gt_img_4.txt", SQUARE)
    pred = folder("pred", {name: SQUARE, "log.txt": "done", ".DS_Store": b"\0"})
    assert "Hmean 100.00%" in command("eval", tmp_path / "gt.zip", pred)[1]


def test_nothing_pairs(command, folder):
    status, _, err = command("eval", folder("gt", {"a.txt": SQUARE, "b.txt": SQUARE}), folder("pred", {"c.txt": ""}))
    assert status == 2
    assert "0 of 2 images paired: the labels are for a, b, the predictions for c" in err
