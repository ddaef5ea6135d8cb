"""Scene-text detection benchmarks: official scores from the files you already have."""

from importlib import import_module
from typing import TYPE_CHECKING

from tdbench.core.errors import InputError
from tdbench.core.version import VERSION as __version__

if TYPE_CHECKING:
    from tdbench.core.regions import Region, RegionSet
    from tdbench.core.score import Score
    from tdbench.scoring import evaluate, evaluate_all

__all__ = ["InputError", "Region", "RegionSet", "Score", "__version__", "evaluate", "evaluate_all"]


def __getattr__(name: str) -> object:
    # On first use, so that the command can prepare its process before NumPy loads.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("tdbench.scoring"), name)


def __dir__() -> list[str]:
    return __all__
