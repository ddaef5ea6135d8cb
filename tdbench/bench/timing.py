import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TypeVar

import torch

Frame = TypeVar("Frame")
Clock = Callable[[], float]

_WARM_UP_FRAMES = 3


def frames_per_second(
    detect: Callable[[Frame], object], frames: Sequence[Frame], clock: Clock = time.perf_counter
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


@contextmanager
def network_clock(parts: Iterable[torch.nn.Module], clock: Clock = time.perf_counter) -> Iterator[Clock]:
    """A clock that runs only while one of `parts` does. It waits for the GPU, so time whole frames without it."""
    seconds = 0.0

    def mark(sign: int) -> None:
        nonlocal seconds
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
        seconds += sign * clock()

    with ExitStack() as hooks:
        for part in parts:
            hooks.enter_context(part.register_forward_pre_hook(lambda *_: mark(-1)))
            hooks.enter_context(part.register_forward_hook(lambda *_: mark(1)))
        yield lambda: seconds
