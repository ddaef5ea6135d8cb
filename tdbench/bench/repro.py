"""Carrying out a plan, and handing its records to the report."""

from collections.abc import Sequence
from pathlib import Path

import torch

from tdbench.bench.detectors.interface import Request
from tdbench.bench.frames import Frames
from tdbench.bench.hardware import usable_cores
from tdbench.bench.plan import Plan
from tdbench.bench.runs import Run, train_and_score, with_timing
from tdbench.bench.speed import measure_speed
from tdbench.bench.workers import work_through
from tdbench.core.record import RECORD, TrainingRecord
from tdbench.core.speed_record import SpeedRecord
from tdbench.reference_models.checkpoints import CHECKPOINT, WEIGHTS
from tdbench.reference_models.configuration import pretrained_parts
from tdbench.reference_models.imagenet import fetch_imagenet
from tdbench.reports.papers import PaperRow
from tdbench.reports.results import PEER_SPEEDS, RUNS_FOLDER, FinishedRun, RowResult

_PEER_FRAMES = 12


def run_state(run: Run, out: Path) -> str:
    folder = out / RUNS_FOLDER / run.name
    if (folder / RECORD).exists():
        return "finished"
    return "to resume" if (folder / CHECKPOINT).exists() or (folder / WEIGHTS).exists() else "to train"


def default_jobs(profile: str) -> int:
    """A `quick` network is too small to fill two cores, so such runs go side by side."""
    return min(usable_cores(), 8) if profile == "quick" and not torch.cuda.is_available() else 1


def carry_out(plan: Plan, out: Path, jobs: int) -> dict[str, str]:
    """Train, score and time whatever is not finished. Returns why each failed run failed, by name."""
    parent, cores = out / RUNS_FOLDER, torch.get_num_threads()
    unfinished = [run for run in plan.runs if run_state(run, out) != "finished"]
    # Here, so that an unreachable hub is reported once and not by every run.
    for source in {part["imagenet"] for run in unfinished for part in pretrained_parts(run.config)}:
        fetch_imagenet(source)
    jobs = max(min(jobs, len(unfinished)), 1)
    failures = work_through(train_and_score, unfinished, parent, jobs, max(cores // jobs, 1), "Training")
    scored = [run for run in plan.runs if run.name not in failures]
    untimed = [run for run in scored if TrainingRecord.load(parent / run.name / RECORD).timing is None]
    return failures | work_through(_time, untimed, parent, 1, cores, "Timing")


def _time(run: Run, folder: Path, on_progress: object) -> None:
    with_timing(run, folder)


def time_peers(rows: Sequence[PaperRow], plan: Plan, out: Path) -> SpeedRecord | None:
    """The speed table's other detectors, on the images and at the scale of our run in it."""
    peers = [row.peer for row in rows if row.peer]
    run = next((runs[0] for row, runs in plan.sources.items() if row.protocol is None), None)
    if not (peers and run and any(run is own for own in plan.runs)):
        return None
    path, scale = out / PEER_SPEEDS, tuple(run.config["test_dataloader"]["dataset"]["pipeline"][1]["scale"])
    files = [file.path for file in run.dataset.test.labels.files.values()]
    frames = Frames.of_files(files, _PEER_FRAMES, scale, run.dataset.title)
    earlier = SpeedRecord.load(path) if path.exists() else None
    if not (earlier and (earlier.fingerprint, earlier.scale) == (frames.fingerprint, frames.scale_name)):
        measure_speed([Request(peer, scale=scale) for peer in peers], frames).save(path)
    return SpeedRecord.load(path)


def collect_results(rows: Sequence[PaperRow], plan: Plan, out: Path, failures: dict[str, str]) -> list[RowResult]:
    folders = {run.name: out / RUNS_FOLDER / run.name for run in plan.runs}
    finished = {
        name: FinishedRun(folder, TrainingRecord.load(folder / RECORD))
        for name, folder in folders.items()
        if (folder / RECORD).exists()
    }
    results = []
    for row in rows:
        names = [run.name for run in plan.sources.get(row, [])]
        if not row.models:
            results.append(RowResult(row))
        elif not names:
            results.append(RowResult(row, why_not_run="data set not available"))
        elif failed := [name for name in names if name not in finished]:
            reason = f"the run failed: {failures[failed[0]]}" if failed[0] in failures else "it is in another shard"
            results.append(RowResult(row, why_not_run=reason))
        else:
            results.append(RowResult(row, tuple(finished[name] for name in names)))
    return results
