import numpy as np
import pytest

from tdbench import InputError, Region, RegionSet, evaluate
from tdbench.core.geometry import turn_about_centre
from tdbench.evaluators.protocols import PROTOCOLS
from tdbench.evaluators.sizes import score_by_size
from tests.support import rectangle as R

SQUARE = R(0, 0, 10, 10)
BOW_TIE = [50, 50, 60, 60, 60, 50, 50, 60]


def one_image(labels, detections, protocol="icdar15", **options):
    return evaluate({"a": labels}, {"a": detections}, protocol, **options)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_every_protocol_at_the_extremes(protocol):
    assert one_image([SQUARE], [SQUARE[::-1]], protocol).hmean == pytest.approx(1)
    assert one_image([SQUARE], [], protocol).hmean == 0
    assert one_image([], [SQUARE], protocol).hmean == 0
    assert one_image([SQUARE], [SQUARE, [5, 50, 6, 50, 7, 50]], protocol).recall == pytest.approx(1)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_regions_of_different_images_never_match(protocol):
    assert evaluate({"a": [SQUARE], "b": []}, {"a": [], "b": [SQUARE]}, protocol).matched == 0


def test_ctw1500_drops_invalid_detections_and_says_so():
    assert one_image([SQUARE], [SQUARE, BOW_TIE]).precision == 0.5
    score = one_image([SQUARE], [SQUARE, BOW_TIE], "ctw1500")
    assert score.precision == 1
    assert any("1 invalid detections were dropped" in warning for warning in score.warnings)


def test_the_two_ctw1500_scripts_differ_at_exactly_half():
    assert [one_image([SQUARE], [R(0, 0, 10, 5)], name).hmean for name in ("ctw1500", "ctw1500-psenet")] == [0, 1]


def test_totaltext_thresholds_are_in_the_signature():
    sides = [R(0, 0, 100, 10)], [R(0, 0, 75, 10)]
    official, matlab = one_image(*sides, "totaltext"), one_image(*sides, "totaltext", tr=0.8, tp=0.4)
    assert (official.hmean, matlab.hmean) == (1, 0)
    assert official.signature.startswith("totaltext|tr:0.7|tp:0.6|score:all|gt:")
    assert matlab.signature.startswith("totaltext|tr:0.8|tp:0.4|")


def test_totaltext_credits_a_merge():
    assert one_image([R(0, 0, 45, 10), R(55, 0, 100, 10)], [R(0, 0, 100, 10)], "totaltext").hmean == pytest.approx(0.8)


@pytest.mark.parametrize(("angle", "hmean"), [(0.35, 1), (0.45, 0)])
def test_td500_takes_angles_from_outlines(angle, hmean):
    line = R(0, 0, 100, 10)
    assert one_image([line], [turn_about_centre(line, angle)], "td500").hmean == hmean


def test_higher_scores_choose_first():
    labels = [SQUARE, R(4, 0, 14, 10)]
    between, tight = R(2, 0, 12, 10), R(0, 0, 9, 10)
    assert one_image(labels, [between, tight]).recall == 0.5
    assert one_image(labels, [Region(between, score=0.5), Region(tight, score=0.9)]).recall == 1


def test_min_score():
    detections = [Region(SQUARE, score=0.5), Region(SQUARE + 50, score=0.4)]
    assert one_image([SQUARE], detections, min_score=0.5).precision == 1
    with pytest.raises(InputError, match="no scores"):
        one_image([SQUARE], [SQUARE], min_score=0.5)


def test_missing_and_stray_images_are_counted():
    score = evaluate({"a": [SQUARE], "b": [SQUARE]}, {"a": [SQUARE], "c": [SQUARE]})
    assert (score.precision, score.recall) == (1, 0.5)
    assert "1 of 2 images have no predictions" in score.warnings[0]
    assert "1 images without labels" in score.warnings[1]


def test_names_may_differ_in_form_only_if_they_all_pair():
    assert evaluate({"0001001": [SQUARE]}, {"img_1001": [SQUARE]}).hmean == 1
    with pytest.raises(InputError, match="0 of 2 images paired"):
        evaluate({"IMG_0059": [SQUARE], "IMG_0800": []}, {"img_59": [SQUARE], "img_60": []})


@pytest.mark.parametrize("polygon", [[0, 0, 1, 1, np.nan, 0], [1, 2, 3], [0, 0, 9, 9], "text"])
def test_bad_polygons_in_memory(polygon):
    with pytest.raises(InputError, match="image 'a'"):
        one_image([SQUARE], [polygon])


def test_size_classes_are_thirds_that_match_only_within():
    labels = [R(0, 0, 10, 10), R(0, 20, 20, 40), R(0, 50, 30, 80)]
    detections = [R(0, 0, 10, 10), R(0, 20, 20, 32), R(0, 50, 30, 80)]
    sides = (RegionSet({"a": list(map(Region, side))}) for side in (labels, detections))
    scores = score_by_size(*sides, "icdar15")
    assert {name: (score.precision, score.recall) for name, score in scores.items()} == {
        "small": (0.5, 1),
        "middle": (0, 0),
        "large": (1, 1),
    }
