from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from tdbench.core.errors import InputError
from tdbench.core.limits import MAX_COORDINATE, MAX_REGIONS, MAX_VERTICES
from tdbench.core.outlines import Outlines
from tdbench.core.ragged import owners_of, ranges, starts_of
from tdbench.core.regions import Bools, Floats, Ints, Region, as_points


@dataclass(eq=False)
class Side:
    """All the labels, or all the detections: one flat list, in image order and then file order."""

    names: list[str]
    counts: Ints
    """Of regions, for each image."""
    regions: list[Region]
    outlines: Outlines

    @classmethod
    def of(cls, images: Mapping[str, Sequence[Region]]) -> "Side":
        regions = list(chain.from_iterable(images.values()))
        counts = np.fromiter(map(len, images.values()), np.intp, len(images))
        side = cls(list(images), counts, regions, Outlines.of([region.points for region in regions]))
        side._check_limits()
        return side

    def __len__(self) -> int:
        return len(self.regions)

    def redrawn(self, outlines: Outlines) -> "Side":
        return replace(self, outlines=outlines)

    def of_images(self, images: Ints) -> "Side":
        members = ranges(starts_of(self.counts)[images], self.counts[images])
        names, regions = [self.names[image] for image in images], [self.regions[member] for member in members]
        return Side(names, self.counts[images], regions, self.outlines.take(members))

    def place(self, region: int | np.intp) -> str:
        return f"image {self.names[self.image[region]]!r}"

    @cached_property
    def image(self) -> Ints:
        return owners_of(self.counts)

    @cached_property
    def ignored(self) -> Bools:
        return np.array([region.ignored for region in self.regions], dtype=bool)

    @cached_property
    def scored(self) -> bool:
        return any(region.score is not None for region in self.regions)

    @cached_property
    def scores(self) -> Floats:
        """1 throughout, if there are none."""
        if not self.scored:
            return np.ones(len(self))
        scores = np.array([region.score for region in self.regions], dtype=float)
        if not (finite := np.isfinite(scores)).all():
            raise InputError(f"{self.place(finite.argmin())}: a detection has no finite score, though others do")
        return scores

    @property
    def area(self) -> Floats:
        return self.outlines.area

    @property
    def valid(self) -> Bools:
        return self.outlines.valid

    def _check_limits(self) -> None:
        if (count := self.counts.max(initial=0)) > MAX_REGIONS:
            image = self.names[self.counts.argmax()]
            raise InputError(f"image {image!r}: {count:,} regions exceed the limit of {MAX_REGIONS:,}")
        within = (abs(self.outlines.bounds) <= MAX_COORDINATE).all(axis=1) & (self.outlines.counts <= MAX_VERTICES)
        for region in np.flatnonzero(~within).tolist():
            as_points(self.regions[region].points, self.place(region))
