"""The speed harness. Detectors take turns on the same frames, each in a process of its own.

Taking turns lets their ratio survive a noisy machine. Separate processes keep their memory and thread pools apart.
"""

import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from itertools import chain
from typing import Any

import numpy as np

from tdbench.bench.detectors.catalogue import check_request, open_detector
from tdbench.bench.detectors.interface import Detector, Request
from tdbench.bench.frames import Frames
from tdbench.bench.hardware import describe_cpu, gpu_in_use, peak_memory_mb, usable_cores
from tdbench.bench.processes import follow_parent, process_context
from tdbench.bench.progress import progress_bar
from tdbench.bench.reference_workload import reference_workload
from tdbench.bench.timing import WARM_UP_FRAMES, FrameTime, time_frames
from tdbench.converters.images import Pixels
from tdbench.core.errors import InputError
from tdbench.core.speed_record import Speed, SpeedRecord
from tdbench.core.version import VERSION

_CALLS_A_TURN = 3
# Idle thread pools spin for a while, and would slow whoever comes next.
_SETTLING_SECONDS = 0.15

_detector: Detector
"""In a worker, the one that it holds."""


def measure_speed(requests: Sequence[Request], frames: Frames, batch: int = 1) -> SpeedRecord:
    for request in requests:
        check_request(request)
    names = _distinct([request.label for request in requests])
    with ExitStack() as stack:
        workers = [stack.enter_context(_Worker(name)) for name in ("the reference workload", *names)]
        for worker, subject in zip(workers, (None, *requests), strict=True):
            worker.call(_open, subject)
            worker.call(_time, frames.load(0, WARM_UP_FRAMES * batch), batch)
        turns: list[list[list[FrameTime]]] = [[] for _ in workers]
        with progress_bar("Timing", len(frames)) as bar:
            for start in range(0, len(frames), _CALLS_A_TURN * batch):
                images = frames.load(start, _CALLS_A_TURN * batch)
                for worker, own in zip(workers, turns, strict=True):
                    time.sleep(_SETTLING_SECONDS)
                    own.append(worker.call(_time, images, batch))
                bar.update(len(images))
        speeds = [
            _summary(worker.name, own, turns[0], worker.call(_facts, batch))
            for worker, own in zip(workers[1:], turns[1:], strict=True)
        ]
    return SpeedRecord(frames.title, frames.fingerprint, frames.scale_name, speeds)


def _distinct(names: list[str]) -> list[str]:
    return [
        f"{name} ({names[:place].count(name) + 1})" if name in names[:place] else name
        for place, name in enumerate(names)
    ]


def _summary(name: str, turns: list[list[FrameTime]], reference: list[list[FrameTime]], facts: dict[str, Any]) -> Speed:
    frames = list(chain.from_iterable(turns))
    milliseconds = 1000 * np.array([frame.seconds for frame in frames])
    lower, median, upper, p95 = np.percentile(milliseconds, [25, 50, 75, 95]).round(2).tolist()
    split = [frame.stages for frame in frames if frame.stages]
    before, network, after = (1000 * np.median(split, axis=0)).round(2).tolist() if split else (None,) * 3
    ours, its = (
        np.array([np.median([frame.seconds for frame in turn]) for turn in side]) for side in (turns, reference)
    )
    gpu = facts.pop("gpu")
    return Speed(
        detector=name,
        median_ms=median,
        p95_ms=p95,
        spread_ms=round(upper - lower, 2),
        preprocessing_ms=before,
        network_ms=network,
        postprocessing_ms=after,
        detections=round(float(np.mean([frame.detections for frame in frames])), 2),
        reference_ratio=None if gpu else round(float(np.median(ours / its)), 4),
        hardware=gpu or describe_cpu(),
        frames_ms=milliseconds.round(2).tolist(),
        **facts,
    )


class _Worker(ProcessPoolExecutor):
    def __init__(self, name: str) -> None:
        super().__init__(1, process_context(), follow_parent)
        self.name = name

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return self.submit(function, *arguments).result()
        except BrokenProcessPool:
            raise InputError(f"the process of {self.name} died; it may have run out of memory") from None
        except (InputError, OSError):
            raise
        except Exception as error:  # It is the detector's, which may be the user's code.
            raise InputError(f"{self.name} failed ({type(error).__name__}: {error})") from None


def _open(request: Request | None) -> None:
    global _detector
    # Stdout is for results.
    sys.stdout = sys.stderr
    _detector = open_detector(request) if request else reference_workload()


def _time(frames: list[Pixels], batch: int) -> list[FrameTime]:
    return time_frames(_detector, frames, batch)


def _facts(batch: int) -> dict[str, Any]:
    gpu = gpu_in_use()
    return {
        "gpu": gpu and gpu.name,
        "precision": _detector.precision,
        "threads": _detector.threads or usable_cores(),
        "versions": {"tdbench": VERSION, "python": sys.version.split()[0], "numpy": np.__version__}
        | _detector.versions,
        "batch": batch if _detector.detect_batch else 1,
        "note": _detector.note,
        "peak_memory_mb": peak_memory_mb(),
        "peak_gpu_memory_mb": gpu and gpu.peak_memory_mb,
    }
