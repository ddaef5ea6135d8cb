"""A user's `module:function`, which maps an RGB array to polygons and optional scores."""

import sys
from collections.abc import Mapping
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from tdbench.bench.detectors.interface import Detector, Request
from tdbench.core.errors import InputError
from tdbench.core.fingerprint import fingerprint_file
from tdbench.core.regions import Region, as_points, as_polygon, as_score, is_padding


def open_detector(request: Request) -> Detector:
    place, _, name = request.name.rpartition(":")
    is_file = place.endswith(".py")
    sys.path.insert(0, str(Path(place).parent.absolute() if is_file else Path.cwd()))
    try:
        module = import_module(Path(place).stem if is_file else place)
        function = attrgetter(name)(module)
    except Exception as error:  # Importing runs the user's code.
        raise InputError(f"cannot import {request.name} ({type(error).__name__}: {error})") from None
    source = fingerprint_file(Path(module.__file__)) if module.__file__ else ""
    return Detector(lambda image: as_regions(function(image), request.name), fingerprint=source)


def as_regions(result: Any, where: str) -> list[Region]:
    """Takes polygons, (polygons, scores), or a mapping with those two keys."""
    polygons, scores = result, None
    if isinstance(result, Mapping):
        polygons, scores = result["polygons"], result.get("scores")
    elif isinstance(result, tuple) and len(result) == 2 and _is_polygons_and_scores(*result):
        polygons, scores = result
    polygons = [] if polygons is None else list(polygons)
    scores = [None] * len(polygons) if scores is None else list(scores)
    if len(scores) != len(polygons):
        raise InputError(f"{where} gave {len(polygons)} polygons and {len(scores)} scores")
    regions = []
    for item, score in zip(polygons, scores, strict=True):
        region = item if isinstance(item, Region) else Region(item, score=score)
        points = as_points(as_polygon(region.points, where), where)
        if region is item or not is_padding(points):
            regions.append(Region(points, region.text, score=as_score(region.score, where)))
    return regions


def _is_polygons_and_scores(first: Any, second: Any) -> bool:
    """Rather than two polygons."""
    if isinstance(first, Region):
        return False
    return second is None or (np.ndim(second) == 1 and all(np.ndim(item) for item in first))
