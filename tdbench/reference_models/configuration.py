"""A complete MMOCR config from a model's name, a profile and a data set.

The profile's file in `configs/` is the base. Ablations and data sets are overrides of it.
"""

import copy
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mmengine import Config

from tdbench.converters.datasets import Dataset, Split
from tdbench.converters.pair_rules import CTW1500_PAIRS
from tdbench.core.errors import InputError, look_up
from tdbench.core.fingerprint import fingerprint_file
from tdbench.core.record import FULL_SIZE_PROFILES, GENERATED, PROFILES
from tdbench.reference_models.imagenet import weights_in_folder

Overrides = Mapping[str, Any]

CONFIGS = Path(__file__).parent / "configs"
_ENDLESS = 10**9
_VALIDATION_SHARE = 0.08
_MOST_VALIDATION_IMAGES = 100
_KERNELS = "model.shape_head.kernels"
_TEST_SCALE = "test_dataloader.dataset.pipeline.1.scale"
_WINDOW = "train_dataloader.dataset.pipeline.2"

MODELS: dict[str, Overrides] = {
    "atrr": {},
    "atrr-no-se": {"model.backbone.squeeze_excitation": False},
    "atrr-fixed": {
        "model.shape_head.adaptive": False,
        "model.shape_head.max_pairs": CTW1500_PAIRS,
        "train_dataloader.dataset.pairs": "fixed",
    },
    "contournet": {},
    "contournet-5-points": {"model.rpn.regression.points": 5},
    "contournet-plain-rpn": {"model.rpn.regression": {"_delete_": True, "type": "DeltaRegression"}},
    "contournet-k5": {_KERNELS: [[1, 5], [5, 1]]},
    "contournet-k7": {_KERNELS: [[1, 7], [7, 1]]},
    "contournet-one-direction": {_KERNELS: [[1, 3]]},
    "contournet-joint": {_KERNELS: [[3, 3]]},
}
PEERS: dict[str, Overrides] = {"dbnet-r18": {}, "maskrcnn": {}}
"""Other detectors to compare with, under the `lite` profile."""

_STRAIGHT_TEXT = {"model.test_cfg.rectangles": True}
_SMALL_TEXT = {_TEST_SCALE: [1280, 720], "train_dataloader.dataset.pipeline.1.long_side": 1280}
_GENERATED_SCENES = {_TEST_SCALE: [256, 256], f"{_WINDOW}.long_side": 256, f"{_WINDOW}.size": 256}
# Keys are (model, profile, data set), None standing for any and a tuple for several. Later entries win.
_ADJUSTMENTS: dict[tuple[str | tuple[str, ...] | None, ...], Overrides] = {
    (None, None, "icdar2015"): _STRAIGHT_TEXT,
    (None, None, "td500"): _STRAIGHT_TEXT,
    (None, "quick", None): {_TEST_SCALE: [512, 512]},
    (None, "quick", GENERATED): {_TEST_SCALE: [256, 256]},
    (None, "lite", None): {_TEST_SCALE: [800, 800]},
    (None, "lite", GENERATED): _GENERATED_SCENES,
    (None, "quick", "icdar2015"): _SMALL_TEXT,
    (None, "lite", "icdar2015"): {**_SMALL_TEXT, f"{_WINDOW}.long_side": 1280, f"{_WINDOW}.zoom": [0.7, 1.4]},
    # Its protocol asks an outline to hold more of the label than the label of it.
    (None, ("lite", *FULL_SIZE_PROFILES), "totaltext"): {"model.test_cfg.growth": 0.2},
    (None, "lite", "td500"): {_TEST_SCALE: [640, 640], f"{_WINDOW}.long_side": 640, f"{_WINDOW}.degrees": 20},
    (None, FULL_SIZE_PROFILES, "icdar2013"): {_TEST_SCALE: [1400, 960]},
    (None, FULL_SIZE_PROFILES, "icdar2015"): {_TEST_SCALE: [2000, 1200]},
    # Windows show text at about the size that it has at the test scale.
    (None, "full", "icdar2013"): {f"{_WINDOW}.long_side": 1280},
    (None, "full", "icdar2015"): {f"{_WINDOW}.long_side": 2000},
    (None, "full", "td500"): {f"{_WINDOW}.degrees": 20},
    (None, "full", GENERATED): _GENERATED_SCENES,
    # The longest of Total-Text's training labels.
    ("atrr", None, "totaltext"): {"model.shape_head.max_pairs": 8},
    ("contournet", "paper", "icdar2015"): {
        "model.rpn.regression_weight": 1.0,
        "model.test_cfg.min_score": 0.65,
        "model.test_cfg.box_nms_iou": 0.89,
    },
}


@dataclass(frozen=True)
class Recipe:
    """The user's choices that hold for every model."""

    profile: str
    steps: int | None = None
    minutes: float | None = None
    """Either budget replaces the profile's. Given both, training ends with the first to run out."""
    seed: int = 0
    imagenet: Path | None = None

    def __post_init__(self) -> None:
        if any(budget is not None and not 0 < budget < _ENDLESS for budget in (self.steps, self.minutes)):
            raise InputError("steps and minutes must be above 0")
        if not 0 <= self.seed < 2**32:
            raise InputError("the seed must be from 0 to 4294967295")

    def as_options(self) -> str:
        given = {"profile": self.profile, "steps": self.steps, "minutes": self.minutes, "seed": self.seed}
        return " ".join(f"--{name} {value}" for name, value in given.items() if value is not None)

    def overrides(self) -> Overrides:
        budget = {"max_iters": self.steps or _ENDLESS, "max_seconds": self.minutes and self.minutes * 60}
        return {"randomness.seed": self.seed, "train_cfg": budget if self.steps or self.minutes else {}}


def build_config(
    model: str,
    profile: str,
    dataset: Dataset,
    imagenet: Path | None = None,
    overrides: Overrides | None = None,
) -> dict[str, Any]:
    """The config as plain data. `imagenet` is a folder to take the ImageNet weights from, instead of the hub."""
    ablation, family = look_up(MODELS | PEERS, model, "model"), model.partition("-")[0]
    look_up(dict.fromkeys(PROFILES), profile, "profile")
    if model in PEERS and profile != "lite":
        raise InputError(f"{model} is a peer for the lite profile, and has no other")
    config = profile_config(family, profile, dataset.name)
    config.train_dataloader.dataset.update(_locate(dataset.train))
    config.test_dataloader.dataset.update(_locate(dataset.test))
    config.test_evaluator.protocol = dataset.public.protocol if dataset.public else "icdar15"
    for change in (ablation, overrides or {}):
        config.merge_from_dict(change)
    _add_validation(config, dataset.train)
    if imagenet:
        for part in pretrained_parts(config):
            part["imagenet"] = str(weights_in_folder(part["imagenet"], imagenet.absolute()))
    return json.loads(json.dumps(config.to_dict()))


def profile_config(family: str, profile: str, dataset: str = "") -> Config:
    """With the settings for that data set, if it has any, but no data."""
    config = Config.fromfile(str(CONFIGS / f"{family}-{profile}.yaml"))
    for scope, adjustment in _ADJUSTMENTS.items():
        if all(map(_covers, scope, (family, profile, dataset))):
            config.merge_from_dict(adjustment)
    if family == "contournet" and dataset == "icdar2015":
        pooler = config.model.shape_head.pooler
        config.model.shape_head.pooler = {"type": "PyramidRoIAlign", "size": pooler.size, "strides": pooler.strides}
    return config


def _covers(scope: str | tuple[str, ...] | None, name: str) -> bool:
    return name in scope if isinstance(scope, tuple) else scope in (None, name)


def step_budget(config: dict[str, Any]) -> int | None:
    """None where minutes alone end the run.

    >>> step_budget({"train_cfg": {"max_iters": 400}})
    400
    """
    steps = config["train_cfg"]["max_iters"]
    return None if steps == _ENDLESS else steps


def pretrained_parts(config: Config | dict[str, Any]) -> list[dict[str, Any]]:
    return [part for part in config["model"].values() if isinstance(part, dict) and part.get("imagenet")]


def without_paths(config: dict[str, Any]) -> dict[str, Any]:
    """The config less what ties it to one machine. A local weights file is replaced by its digest."""
    config = copy.deepcopy(config)
    for loader in ("train_dataloader", "val_dataloader", "test_dataloader"):
        del config[loader]["dataset"]["labels"], config[loader]["dataset"]["images"]
    for part in pretrained_parts(config):
        if part["imagenet"].endswith(".safetensors"):
            part["imagenet"] = f"sha256:{fingerprint_file(Path(part['imagenet']))}"
    return config


def _add_validation(config: Config, train: Split) -> None:
    """Validate on some training images. Where that chooses the weights and threshold, they are not trained on."""
    (start, stop), images = train.part, max(len(train.labels.files), 1)
    count = min(round(_VALIDATION_SHARE * images), _MOST_VALIDATION_IMAGES)
    boundary = start + (stop - start) * (count / images if count else 1)
    # A handful of images cannot spare any.
    held_out = config.default_hooks.checkpoint.select = bool(count) and config.default_hooks.checkpoint.select
    if held_out:
        config.train_dataloader.dataset.part = [boundary, stop]
    config.val_cfg = {"type": "ValLoop"}
    config.val_dataloader = copy.deepcopy(config.test_dataloader)
    config.val_dataloader.dataset.update(_locate(train), part=[start, boundary])
    # The test pipeline keeps MMOCR's loader only because its inferencer looks for it by name.
    config.val_dataloader.dataset.pipeline[0] = {"type": "LoadStoredImage"}
    config.val_evaluator = {**config.test_evaluator, "prefix": "validation", "min_score": "best" if held_out else None}


def _locate(split: Split) -> dict[str, Any]:
    images = str(split.image_folder) if split.image_folder else None
    return {"labels": str(split.label_path), "images": images, "part": list(split.part)}
