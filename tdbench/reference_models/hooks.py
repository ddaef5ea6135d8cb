import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from mmengine.hooks import Hook
from mmengine.model import is_model_wrapper
from mmengine.runner import Runner
from mmocr.registry import HOOKS

from tdbench.core.files import staged

CHECKPOINT = "checkpoint.pth"
WEIGHTS = "weights.pth"


@HOOKS.register_module()
class ResumeHook(Hook):
    """Keeps one checkpoint, written atomically, and continues from it. At the end only the weights remain."""

    priority = "VERY_LOW"

    def __init__(self, seconds: float) -> None:
        self.seconds, self._saved_at = seconds, time.monotonic()

    def before_train(self, runner: Runner) -> None:
        path = Path(runner.work_dir, CHECKPOINT)
        if path.exists():
            state = torch.load(path, map_location="cpu", weights_only=True)
            _model(runner).load_state_dict(state["state_dict"])
            runner.optim_wrapper.optimizer.load_state_dict(state["optimizer"])
            runner.train_loop.continue_from(state["meta"]["iter"], state["meta"]["seconds"])
            runner.logger.info(f"Resuming after step {runner.iter}")
        self._saved_at = time.monotonic()

    def after_train_iter(self, runner: Runner, **step: Any) -> None:
        if time.monotonic() - self._saved_at >= self.seconds:
            _save(runner, CHECKPOINT, runner.iter + 1, optimizer=runner.optim_wrapper.optimizer.state_dict())
            self._saved_at = time.monotonic()

    def after_train(self, runner: Runner) -> None:
        _save(runner, WEIGHTS, runner.iter)
        Path(runner.work_dir, CHECKPOINT).unlink(missing_ok=True)


class ProgressHook(Hook):
    def __init__(self, report: Callable[[float], object]) -> None:
        self._report = report

    def after_train_iter(self, runner: Runner, **step: Any) -> None:
        self._report(min(runner.train_loop.progress, 1))


def _model(runner: Runner) -> torch.nn.Module:
    return runner.model.module if is_model_wrapper(runner.model) else runner.model


def _save(runner: Runner, name: str, iteration: int, **extra: object) -> None:
    if runner.rank == 0:
        meta = {"iter": iteration, "seconds": runner.train_loop.seconds, "cfg": runner.cfg.pretty_text}
        with staged(Path(runner.work_dir, name)) as draft:
            torch.save({"meta": meta, "state_dict": _model(runner).state_dict(), **extra}, draft)
