"""Training in several processes, which torchrun or Slurm starts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from mmengine.dist import init_dist, is_distributed

from tdbench.core.errors import InputError

LAUNCH_SETTINGS = ("launcher", "model_wrapper_cfg")


@contextmanager
def process_group(launcher: str | None) -> Iterator[None]:
    """Join the other processes. Without a launcher's name, do so only if torchrun started several."""
    by_torchrun = "LOCAL_RANK" in os.environ and "WORLD_SIZE" in os.environ
    if launcher is None and not (by_torchrun and int(os.environ["WORLD_SIZE"]) > 1):
        yield
        return
    if not ("SLURM_PROCID" in os.environ if launcher == "slurm" else by_torchrun):
        starter = "srun" if launcher == "slurm" else "torchrun"
        raise InputError(f"with --launcher {launcher}, the command must be started by {starter}")
    if torch.cuda.is_available():
        init_dist(launcher or "pytorch")
    elif launcher == "slurm":
        raise InputError("MMEngine's Slurm launcher needs GPUs; on CPUs, have srun start torchrun")
    else:
        # MMEngine's launchers would ask for a GPU.
        torch.distributed.init_process_group("gloo")
    try:
        yield
    finally:
        torch.distributed.destroy_process_group()


def runner_settings() -> dict[str, Any]:
    """What a config needs in order to run in the present group, if there is one."""
    if not is_distributed():
        return {}
    # Sharing the first process's batch statistics makes each validate the weights that are saved.
    wrapper = {"broadcast_buffers": True} | ({} if torch.cuda.is_available() else {"device_ids": None})
    return dict(zip(LAUNCH_SETTINGS, ("pytorch", wrapper), strict=True))
