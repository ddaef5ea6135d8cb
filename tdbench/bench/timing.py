import statistics
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

Frame = TypeVar("Frame")

_WARM_UP_FRAMES = 3


def frames_per_second(
    detect: Callable[[Frame], object], frames: Sequence[Frame], clock: Callable[[], float] = time.perf_counter
) -> float:
    """The inverse of the median time a frame, after warm-up. `detect` must return finished results."""
    for frame in frames[:_WARM_UP_FRAMES]:
        detect(frame)
    durations = []
    for frame in frames:
        started = clock()
        detect(frame)
        durations.append(clock() - started)
    return 1 / statistics.median(durations)
