"""Training one configuration into one folder, through MMEngine's Runner."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from mmengine import Config
from mmengine.runner import Runner

from tdbench.core.files import write_text
from tdbench.reference_models.hooks import WEIGHTS, ProgressHook
from tdbench.reference_models.quiet import quiet_mmengine

CONFIG = "config.py"


@dataclass(frozen=True)
class Effort:
    steps: int
    seconds: float


def train(config: dict[str, Any], folder: Path, on_progress: Callable[[float], object] = float) -> Effort:
    """Leave `config.py` and `weights.pth` in `folder`, continuing from whatever an earlier call left."""
    if not (folder / WEIGHTS).exists():
        settings = Config({**copy.deepcopy(config), "work_dir": str(folder)})
        with quiet_mmengine():
            runner = Runner.from_cfg(settings)
            runner.register_hook(ProgressHook(on_progress))
            write_text(folder / CONFIG, settings.pretty_text)
            runner.train()
    meta = torch.load(folder / WEIGHTS, map_location="cpu", weights_only=True, mmap=True)["meta"]
    return Effort(meta["iter"], meta["seconds"])
