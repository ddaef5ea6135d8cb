"""The files of a training folder, and reading them without running anything that they hold."""

import ast
import io
import re
from pathlib import Path
from typing import Any

import torch
from mmengine import Config

from tdbench.core.errors import InputError
from tdbench.core.files import write_bytes
from tdbench.reference_models.configuration import CONFIGS

CHECKPOINT = "checkpoint.pth"
BEST = "best.pth"
WEIGHTS = "weights.pth"
CONFIG = "config.py"
FURTHER_WORK = "further"
"""The subfolder that a run's config names as its `work_dir`, so that a Runner made from it leaves the run alone."""


def read_checkpoint(path: Path, device: str = "cpu") -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    try:
        stored = torch.load(path, map_location=device, weights_only=True)
        return stored if "state_dict" in stored else {"state_dict": dict(stored)}
    except Exception as error:  # The unpickler reports damage, and code that it refuses, in many ways.
        raise InputError(f"{path}: it is damaged, or holds more than weights ({type(error).__name__})") from None


def read_meta(path: Path) -> dict[str, Any]:
    """What is stored beside the weights. On PyTorch's meta device, they are not read."""
    return read_checkpoint(path, "meta").get("meta", {})


def write_checkpoint(path: Path, state: dict[str, Any]) -> None:
    # Writing to a file itself, PyTorch hides a full disk behind an error of its own.
    torch.save(state, contents := io.BytesIO())
    write_bytes(path, contents.getbuffer())


def stored_config(weights: Path) -> Config:
    """The model and test scale that one of our checkpoints describes."""
    meta = read_meta(weights)
    config = Config.fromfile(str(CONFIGS / "runtime.yaml"))
    try:
        lines = [line for line in ast.parse(meta["cfg"]).body if isinstance(line, ast.Assign)]
        stored = {ast.unparse(line.targets[0]): line.value for line in lines}
        config.model = _checked(_plain_data(stored["model"]), _own_types())
        resize = _plain_data(stored["test_dataloader"])["dataset"]["pipeline"][1]
        config.test_dataloader.dataset.pipeline[1].scale = [int(side) for side in resize["scale"]]
    except (LookupError, SyntaxError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{weights}: tdbench train did not write it ({error}); name its config instead") from None
    return config


def _plain_data(node: ast.expr) -> Any:
    match node:
        case ast.Call(func=ast.Name(id="dict"), args=[], keywords=keywords):
            return {keyword.arg: _plain_data(keyword.value) for keyword in keywords}
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return list(map(_plain_data, items))
    return ast.literal_eval(node)


def _own_types() -> set[str]:
    return {
        name for path in CONFIGS.glob("*.yaml") for name in re.findall(r"\btype: ([\w.]+)", path.read_text("utf-8"))
    }


def _checked(settings: Any, types: set[str]) -> Any:
    """MMEngine would import and call whatever a `type` or a scope names."""
    if isinstance(settings, dict):
        if "_scope_" in settings or ("type" in settings and settings["type"] not in types):
            raise ValueError(f"it asks for {settings.get('type')!r}")
        _checked(list(settings.values()), types)
    elif isinstance(settings, list | tuple):
        for item in settings:
            _checked(item, types)
    return settings
