import os

import torch
from cpuinfo import get_cpu_info


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def describe_hardware() -> str:
    """What the models run on here."""
    if torch.cuda.is_available():
        return torch.cuda.get_device_name()
    return f"{get_cpu_info().get('brand_raw', 'CPU')}, {usable_cores()} cores"
