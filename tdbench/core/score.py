from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    """A data set's result under one protocol. Scores are fractions."""

    protocol: str
    precision: float
    recall: float
    hmean: float
    signature: str
    """Every choice that can move the score, with a fingerprint of the labels."""
    gt_care: int
    det_care: int
    matched: int
    """Labelled regions that were matched."""
    warnings: tuple[str, ...] = ()

    def __str__(self) -> str:
        return (
            f"{self.protocol}: precision {self.precision:.2%}, recall {self.recall:.2%}, "
            f"Hmean {self.hmean:.2%}  [{self.signature}]"
        )
