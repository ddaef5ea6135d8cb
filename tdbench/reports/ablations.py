"""What each ablation costs in its paper, and what it cost us."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tdbench.reports.results import RowResult


class Ablation(NamedTuple):
    result: RowResult
    printed: float
    measured: float
    """Both in points of Hmean, against the full model in the same table."""

    @property
    def agrees(self) -> bool:
        return self.printed * self.measured > 0


def ablations(results: Sequence[RowResult]) -> Iterator[Ablation]:
    scored = [result for result in results if result.runs and result.row.protocol and not result.row.size]
    full = {_comparison(result): result for result in scored if result.row.models == (result.row.paper.lower(),)}
    for result in scored:
        if (baseline := full.get(_comparison(result), result)) is not result:
            printed = (result.row.printed.hmean or 0) - (baseline.row.printed.hmean or 0)
            yield Ablation(result, printed, (result.measured.hmean or 0) - (baseline.measured.hmean or 0))


def _comparison(result: RowResult) -> tuple[str, int, str]:
    return result.row.paper, result.row.table, result.row.dataset
