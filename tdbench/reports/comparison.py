"""Several detectors on one set of labels, ranked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tdbench.core.analysis import Analysis
from tdbench.core.bootstrap import Gap, Interval, paired_gaps, resample_hmeans, resamples_for
from tdbench.core.regions import RegionSet
from tdbench.core.score import Score


class Pace(NamedTuple):
    fps: float
    conditions: str


class Entrant(NamedTuple):
    name: str
    analysis: Analysis
    pace: Pace | None


class Standing(NamedTuple):
    rank: int
    """One more than the number of detectors that are ahead by a real gap."""
    entrant: Entrant
    score: Score
    interval: Interval


class Leaderboard(NamedTuple):
    protocol: str
    standings: list[Standing]
    gaps: list[Gap]
    """Between places of `standings`."""


@dataclass(frozen=True)
class Comparison:
    title: str
    labels: RegionSet
    """With the images that were found."""
    entrants: Sequence[Entrant]

    @property
    def resamples(self) -> int:
        return resamples_for(len(self.entrants))

    @property
    def remarks(self) -> dict[str, list[str]]:
        """Each warning or hint once, with the detectors that it concerns."""
        names: dict[str, list[str]] = {}
        for name, analysis, _ in self.entrants:
            remarks = [remark for score in analysis.scores for remark in (*score.warnings, *score.hints)]
            if any(score.tuned for score in analysis.scores):
                remarks.append("the minimum score was tuned on this set, which flatters the detector")
            for remark in dict.fromkeys(remarks):
                names.setdefault(remark, []).append(name)
        return names

    @cached_property
    def leaderboards(self) -> list[Leaderboard]:
        return [self._leaderboard(place) for place in range(len(self.entrants[0].analysis.scores))]

    def _leaderboard(self, place: int) -> Leaderboard:
        entrants = sorted(self.entrants, key=lambda entrant: -entrant.analysis.scores[place].hmean)
        scores = [entrant.analysis.scores[place] for entrant in entrants]
        hmeans = resample_hmeans([score.per_image for score in scores if score.per_image], self.resamples)
        gaps = paired_gaps(hmeans)
        ranks = [1 + sum(gap.is_real for gap in gaps if gap.second == own) for own in range(len(entrants))]
        return Leaderboard(
            scores[0].protocol, list(map(Standing, ranks, entrants, scores, map(Interval.of, hmeans))), gaps
        )
