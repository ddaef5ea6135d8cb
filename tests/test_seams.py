"""A format, a protocol or a detector is one new file and one table entry."""

import sys
from importlib import import_module

import pytest

from tdbench import evaluate
from tdbench.bench.detectors import catalogue
from tdbench.converters.format_table import FORMATS, Format
from tdbench.evaluators.protocols import PROTOCOLS, Protocol
from tests.support import jpeg, rectangle, row

FORMAT = """
from tdbench.core.geometry import box_corners
from tdbench.core.regions import Region

def looks_like(source):
    return source.text.startswith("BOX ")

def read(source):
    yield source.image, [Region(box_corners(line.split()[1:])) for line in source.text.splitlines()]
"""
PROTOCOL = """
from tdbench.evaluators.iou import credit_first_come, without_ignored

def touch(overlaps):
    return credit_first_come(overlaps, without_ignored(overlaps), overlaps.intersection > 0)
"""
DETECTOR = """
from tdbench.bench.detectors.interface import Detector
from tdbench.core.geometry import box_corners
from tdbench.core.regions import Region

def open_detector(request):
    return Detector(lambda image: [Region(box_corners([0, 0, *image.shape[1::-1]]))])
"""


@pytest.fixture
def add_file(folder, monkeypatch):
    added = []

    def add(package, code):
        places = import_module(package).__path__
        monkeypatch.setattr(f"{package}.__path__", [*places, str(folder("new", {"added.py": code}))])
        added.append(f"{package}.added")

    yield add
    for module in added:
        del sys.modules[module]


@pytest.fixture
def labels(folder):
    return folder("gt", {"a.txt": row(rectangle(0, 0, 64, 48), "word")})


def test_a_format(add_file, monkeypatch, labels, folder):
    add_file("tdbench.converters.formats", FORMAT)
    monkeypatch.setitem(FORMATS, "boxes", Format("file", "added:read", "added:looks_like"))
    assert evaluate(labels, folder("pred", {"a.txt": "BOX 0 0 64 48\n"})).hmean == 1


def test_a_protocol(add_file, monkeypatch, labels, folder, command):
    add_file("tdbench.evaluators", PROTOCOL)
    monkeypatch.setitem(PROTOCOLS, "touch", Protocol("added:touch"))
    found = folder("pred", {"a.txt": row(rectangle(60, 40, 70, 50))})
    assert "Hmean 100.00%  [touch|" in command("eval", labels, found, "--protocol", "touch")[1]


def test_a_detector(add_file, monkeypatch, labels, folder, command, tmp_path):
    add_file("tdbench.bench.detectors", DETECTOR)
    monkeypatch.setattr(catalogue, "ADAPTERS", [*catalogue.ADAPTERS, catalogue.Adapter("added", "whole", "whole")])
    assert command("run", "whole", folder("in", {"a.jpg": jpeg()}), "--out", tmp_path / "o")[0] == 0
    assert evaluate(labels, tmp_path / "o").hmean == 1
