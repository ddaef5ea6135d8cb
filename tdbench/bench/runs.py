"""One run: train a model on a data set, predict its test images, score them and time the model."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import torch
from mmengine.dist import barrier, get_world_size, is_main_process

from tdbench.bench.detectors.inferencer import as_detector
from tdbench.bench.detectors.interface import Detector, Request
from tdbench.bench.hardware import describe_device
from tdbench.bench.predicting import write_predictions
from tdbench.bench.timing import FRAMES, WARM_UP_FRAMES, evenly_spaced, time_frames
from tdbench.converters.datasets import Dataset
from tdbench.converters.drawing import write_samples
from tdbench.converters.images import load_bgr, load_image, require_readable
from tdbench.core.errors import InputError
from tdbench.core.files import IDENTITY, claim_folder, require_same_identity
from tdbench.core.fingerprint import fingerprint_json
from tdbench.core.record import GENERATED, RECORD, DataSummary, Timing, Training, TrainingRecord
from tdbench.core.regions import RegionSet
from tdbench.core.version import VERSION
from tdbench.evaluators.evaluation import score_regions
from tdbench.evaluators.sizes import score_by_size
from tdbench.reference_models.checkpoints import WEIGHTS
from tdbench.reference_models.configuration import Recipe, build_config, without_paths
from tdbench.reference_models.hooks import with_min_score
from tdbench.reference_models.training import train

_PURPOSE = "a training run"
_SAMPLES = 4


@dataclass(frozen=True)
class Run:
    model: str
    recipe: Recipe
    dataset: Dataset
    protocols: tuple[str, ...]
    config: dict[str, Any]
    identity: dict[str, Any]
    """Everything that the result depends on, and no path: data that move stay the same data."""

    @classmethod
    def of(cls, model: str, recipe: Recipe, dataset: Dataset, protocols: tuple[str, ...] = ()) -> "Run":
        """Without `protocols`, the run is scored with its data set's official one."""
        if reason := dataset.unusable():
            raise InputError(reason)
        config = build_config(model, recipe.profile, dataset, recipe.imagenet, recipe.overrides())
        protocols = protocols or (config["test_evaluator"]["protocol"],)
        identity = {
            "config": without_paths(config),
            "data": [dataset.name, dataset.train.fingerprint, dataset.test.fingerprint],
            "protocols": protocols,
            "tdbench": VERSION,
            "processes": get_world_size(),
        }
        return cls(model, recipe, dataset, protocols, config, identity)

    @property
    def command(self) -> str:
        """The command that does this run alone."""
        name = self.dataset.name
        data = "" if name == GENERATED else " --data ROOT" + (f" --dataset {name}" if self.dataset.public else "")
        return f"tdbench train {self.model}{data} {self.recipe.as_options()} --out DIR"

    @property
    def name(self) -> str:
        return f"{self.dataset.name}-{self.model}-{self.recipe.profile}-{fingerprint_json(self.identity)}"


def train_and_score(run: Run, folder: Path, on_progress: Callable[[float], object] = float) -> None:
    """Do whatever of the run `folder` does not hold yet. Of several processes, the first alone scores and writes."""
    if not is_main_process():
        barrier()
        train(run.config, folder)
        return
    with claim_folder(folder, _PURPOSE):
        if not (folder / IDENTITY).exists():
            # Now, since mending an image later would make it another run.
            require_readable(run.dataset.image_paths())
        require_same_identity(folder, run.identity)
        barrier()
        if (folder / RECORD).exists():
            return
        effort = train(run.config, folder, on_progress)
        labels, data = run.dataset.test.labels, run.dataset
        detector = _trained_detector(run, folder, effort.min_score, keep_weak=True)
        found = RegionSet({image: detector.detect(load_bgr(file.path)) for image, file in labels.files.items()})
        predictions = write_predictions(found, detector.min_score, folder)
        write_samples(evenly_spaced(list(labels.files), _SAMPLES), labels, predictions, folder)
        record = TrainingRecord(
            model=run.model,
            profile=run.recipe.profile,
            data=DataSummary(
                name=data.name,
                title=data.title,
                train_images=len(data.train.labels.files),
                test_images=len(labels.files),
                fingerprint=fingerprint_json(run.identity["data"]),
                shortfalls=data.shortfalls(),
            ),
            training=Training(
                steps=effort.steps,
                images_seen=effort.steps * run.config["train_dataloader"]["batch_size"] * get_world_size(),
                seconds=round(effort.seconds, 1),
                hardware=describe_device(),
                threads=torch.get_num_threads(),
                profile_schedule=run.recipe.steps is None and run.recipe.minutes is None,
                command=run.command,
                processes=get_world_size(),
                weights_step=effort.weights_step,
                min_score=effort.min_score,
                losses=effort.history.losses,
                validations=effort.history.validations,
            ),
            scores={score.protocol: score for score in score_regions(labels, predictions, run.protocols)},
            scores_by_size={name: score_by_size(labels, predictions, name) for name in run.protocols},
            config=run.identity["config"],
            versions={"tdbench": VERSION} | {name: version(name) for name in ("torch", "mmocr", "shapely")},
        )
        record.save(folder / RECORD)


def with_timing(run: Run, folder: Path) -> TrainingRecord:
    """A scored run's record, timed now unless it was already. Call it when nothing else is running."""
    with claim_folder(folder, _PURPOSE):
        record = TrainingRecord.load(folder / RECORD)
        if record.timing is None:
            record = replace(record, timing=_timing(run, _trained_detector(run, folder, record.training.min_score)))
            record.save(folder / RECORD)
    return record


def _timing(run: Run, detector: Detector) -> Timing:
    files = evenly_spaced(list(run.dataset.test.labels.files.values()), FRAMES)
    frames = [np.asarray(load_image(file.path)) for file in files]
    times = time_frames(detector, frames[:WARM_UP_FRAMES] + frames)[-len(frames) :]
    whole, network = median(each.seconds for each in times), median(each.stages[1] for each in times if each.stages)
    return Timing(1 / whole, len(frames), describe_device(), torch.get_num_threads(), 1 / network)


def _trained_detector(run: Run, folder: Path, min_score: float | None, keep_weak: bool = False) -> Detector:
    return as_detector(with_min_score(run.config, min_score), folder / WEIGHTS, Request(run.model, keep_weak=keep_weak))
