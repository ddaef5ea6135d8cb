from dataclasses import dataclass, field

import numpy as np

from tdbench.core.regions import Bools, Floats, Ints


@dataclass
class Credit:
    """What a protocol awards each label and each detection, and which of them count."""

    gt_cared: Bools
    det_cared: Bools
    recall: Floats = field(init=False)
    precision: Floats = field(init=False)
    gt_matched: Bools = field(init=False)
    det_matched: Bools = field(init=False)
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.recall, self.precision = np.zeros(len(self.gt_cared)), np.zeros(len(self.det_cared))
        self.gt_matched, self.det_matched = np.zeros_like(self.gt_cared), np.zeros_like(self.det_cared)

    def award(
        self,
        labels: Ints | int,
        detections: Ints | int,
        recall: Floats | float = 1,
        precision: Floats | float = 1,
    ) -> None:
        """Mark a match, with the credit that each of its members earns."""
        np.add.at(self.recall, labels, recall)
        np.add.at(self.precision, detections, precision)
        self.gt_matched[labels] = True
        self.det_matched[detections] = True
