"""The one definition of a frame's time: from a decoded image to final polygons, after warm-up."""

import time
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from tdbench.bench.detectors.interface import Detector
from tdbench.converters.images import Pixels

T = TypeVar("T")

FRAMES = 30
WARM_UP_FRAMES = 3


class FrameTime(NamedTuple):
    seconds: float
    detections: int
    stages: tuple[float, float, float] | None
    """Seconds before, in and after the network, where the detector tells."""


def time_frames(detector: Detector, frames: Sequence[Pixels]) -> list[FrameTime]:
    """`frames` are RGB. Polygons come back on the host, so the device has finished when the clock stops."""
    times, span = [], detector.span
    for frame in map(detector.in_its_order, frames):
        started = time.perf_counter()
        found = detector.detect(frame)
        ended = time.perf_counter()
        stages = None
        if span and span.began >= started:
            stages = span.began - started, span.ended - span.began, ended - span.ended
        times.append(FrameTime(ended - started, len(found), stages))
    return times


def evenly_spaced(items: Sequence[T], count: int) -> Sequence[T]:
    return items[:: max(len(items) // count, 1)][:count]
