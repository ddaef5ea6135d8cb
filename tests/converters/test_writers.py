import numpy as np
import pytest
from pycocotools.coco import COCO

from tdbench import Region, RegionSet
from tdbench.converters.readers import read_regions
from tdbench.converters.writers import write_regions
from tdbench.core.regions import ImageFile
from tests.support import arc, rectangle

TEXTS = ["word", "", "12", "7,250", ' "quoted" \\', "中文", "1,2,3 go", "a;b"]


@pytest.mark.parametrize(("format", "name"), [("icdar", "out"), ("icdar", "out.zip"), ("mmocr", "out.json")])
def test_labels_come_back_as_written(tmp_path, format, name):
    regions = [Region(arc(1, 2 + index % 3, 2).round(3), text) for index, text in enumerate(TEXTS)]
    labels = RegionSet({"img.1": [*regions, Region(rectangle(-1, 0, 5, 5), "###", ignored=True)], "empty": []})
    write_regions(labels, tmp_path / name, format)
    again = read_regions(tmp_path / name)
    assert again.regions.keys() == labels.regions.keys()
    for before, after in zip(labels, again, strict=True):
        assert np.array_equal(before.points, after.points)
        assert (before.text, before.ignored) == (after.text, after.ignored)


def test_scores_come_back_as_written(tmp_path):
    write_regions(RegionSet({"a": [Region(arc(1), score=0.25)]}), tmp_path / "out", "icdar")
    assert [region.score for region in read_regions(tmp_path / "out", predictions=True)] == [0.25]


def test_coco_opens_in_pycocotools(tmp_path):
    regions = [Region(rectangle(10, 20, 40, 30)), Region(rectangle(0, 0, 5, 5), ignored=True)]
    labels = RegionSet({"a": regions}, {"a": ImageFile(tmp_path / "images/a.png", (64, 48))})
    write_regions(labels, tmp_path / "coco.json", "coco")
    coco = COCO(tmp_path / "coco.json")
    word, ignored = coco.anns.values()
    assert coco.imgs[1] == {"id": 1, "file_name": "images/a.png", "width": 64, "height": 48}
    assert (word["bbox"], word["area"], coco.annToMask(word).sum()) == ([10, 20, 30, 10], 300, 300)
    assert (word["iscrowd"], ignored["iscrowd"]) == (0, 1)


def test_any_mix_of_outlines_and_texts_comes_back(tmp_path):
    for seed in range(500):
        check_random_round_trip(tmp_path / str(seed), np.random.default_rng(seed))


def check_random_round_trip(tmp_path, random):
    texts = random.choice([*TEXTS, "###", "100", "0.5"], 3).tolist()
    outlines = [random.integers(100, 999, (random.choice([3, 4, 4, 5, 6, 16]), 2)).astype(float) for _ in texts]
    regions = [Region(outline, text, text == "###") for outline, text in zip(outlines, texts, strict=True)]
    write_regions(RegionSet({"a": regions}), tmp_path / "out", "icdar")
    assert [(region.points.tolist(), region.text) for region in read_regions(tmp_path / "out")] == [
        (region.points.tolist(), region.text) for region in regions
    ]
