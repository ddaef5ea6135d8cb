import os
import sys
from functools import cache

from cpuinfo import get_cpu_info


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def describe_device() -> str:
    """What our models run on here."""
    import torch

    return torch.cuda.get_device_name() if torch.cuda.is_available() else describe_cpu()


@cache
def describe_cpu() -> str:
    facts = get_cpu_info()
    name = facts.get("brand_raw", "CPU")
    # Virtual machines give several generations one name.
    if not any(map(str.isdigit, name)) and "model" in facts:
        name += f" (family {facts.get('family')}, model {facts['model']})"
    return f"{name}, {usable_cores()} core{'s' * (usable_cores() > 1)}"


def peak_memory_mb() -> int | None:
    """Of this process or, if larger, of a program that it ran."""
    if sys.platform == "win32":
        return None
    import resource

    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return peak * (1 if sys.platform == "darwin" else 1024) // 10**6
