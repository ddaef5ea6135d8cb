"""Scene-text detection benchmarks: official scores from the files you already have."""

from tdbench.core.errors import InputError
from tdbench.core.regions import Region, RegionSet
from tdbench.core.score import Score
from tdbench.core.version import VERSION as __version__
from tdbench.scoring import evaluate, evaluate_all

__all__ = ["InputError", "Region", "RegionSet", "Score", "__version__", "evaluate", "evaluate_all"]
