"""The one definition of a frame's time: from a decoded image to final polygons, after warm-up."""

import time
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from tdbench.bench.detectors.interface import Detector
from tdbench.converters.images import Pixels

T = TypeVar("T")

FRAMES = 30
WARM_UP_FRAMES = 3


class FrameTime(NamedTuple):
    seconds: float
    detections: int
    stages: tuple[float, ...] | None
    """Seconds before, in and after the network, where the detector tells."""


def time_frames(detector: Detector, frames: Sequence[Pixels], batch: int = 1) -> list[FrameTime]:
    """`frames` are RGB. Polygons come back on the host, so the device has finished when the clock stops.

    Where the detector takes batches, each frame gets an equal share of its batch's time.
    """
    detect, size = (detector.detect_batch, batch) if detector.detect_batch else (lambda one: [detector.detect(*one)], 1)
    times, span = [], detector.span
    for start in range(0, len(frames), size):
        images = list(map(detector.in_its_order, frames[start : start + size]))
        started = time.perf_counter()
        results = detect(images)
        ended = time.perf_counter()
        stages = None
        if span and span.began >= started:
            stages = tuple(
                (last - first) / len(images) for first, last in pairwise([started, span.began, span.ended, ended])
            )
        times += [FrameTime((ended - started) / len(images), len(found), stages) for found in results]
    return times


def evenly_spaced(items: Sequence[T], count: int) -> Sequence[T]:
    return items[:: max(len(items) // count, 1)][:count]
