"""CLEval (Baek et al., 2020), detection mode: characters found, less one for each split and each merge."""

from typing import NamedTuple

import numpy as np

from tdbench.core.geometry import ratio
from tdbench.core.ragged import owners_of
from tdbench.core.regions import Floats, Ints
from tdbench.evaluators.characters import CutLabels, as_quadrilaterals, centres_inside, in_reading_order, text_lengths
from tdbench.evaluators.credit import Credit
from tdbench.evaluators.overlaps import Overlaps

_SHARE = 0.3
_VERTICAL_ASPECT = 0.5
_MOST_GUESSED_CHARACTERS = 10
_GUARD = 1e-5


def cleval(overlaps: Overlaps) -> Credit:
    whole, precision, lengths, guessed, (pairs, characters) = overlaps.once(_Measures.of)
    g, d, present = whole.g, whole.d, overlaps.present
    held = np.bincount(pairs, minlength=len(g)) * present[d]
    ignored = whole.gt.ignored[g]
    spanning = whole.per_detection((ignored & (held > 0)) * precision) >= _SHARE
    credit = Credit(~whole.gt.ignored, present & whole.cared_detections(precision >= _SHARE) & ~spanning)

    linked, cared = (held > 0) & (precision >= _SHARE), ~ignored & credit.det_cared[d]
    parts, words = cared & linked, cared & (held > 0)
    matches = cared & whole.exclusive(linked)
    matches |= parts & (whole.per_label(parts)[g] >= 2)
    matches |= words & ((whole.per_detection(words) >= 2) & (whole.per_detection(words * precision) >= _SHARE))[d]

    found, first = np.unique(characters[matches[pairs]], return_index=True)
    detections, labels = whole.per_label(matches), whole.per_detection(matches)
    credit.gt_matched, credit.det_matched = detections > 0, labels > 0
    credit.recall += np.bincount(owners_of(lengths)[found], minlength=len(lengths)) - np.maximum(detections - 1, 0)
    credit.precision += np.bincount(d[pairs[matches[pairs]][first]], minlength=len(present)) - np.maximum(labels - 1, 0)
    credit.gt_weight = lengths.astype(float)
    credit.det_weight = np.where(credit.det_matched, whole.per_detection(matches * held), guessed)
    return credit


class _Measures(NamedTuple):
    overlaps: Overlaps
    precision: Floats
    lengths: Ints
    guessed: Floats
    """The characters that each detection is charged if it matches nothing."""
    centres: tuple[Ints, Ints]

    @classmethod
    def of(cls, overlaps: Overlaps) -> "_Measures":
        lengths, quads = text_lengths(overlaps.gt), as_quadrilaterals(overlaps.gt.outlines)
        aspect = _aspect(quads)
        lengths = np.where(overlaps.gt.ignored, _guess(np.maximum(aspect, 1 / aspect)).astype(np.intp), lengths)
        precision = ratio(overlaps.once(CutLabels).intersection, overlaps.det.area[overlaps.d]).astype(np.float32)
        guessed = _guess(1 / (_aspect(as_quadrilaterals(overlaps.det.outlines)) + _GUARD))
        centres = centres_inside(overlaps, in_reading_order(quads, aspect < _VERTICAL_ASPECT), lengths)
        return cls(overlaps, precision.astype(float), lengths, guessed, centres)


def _aspect(quads: Floats) -> Floats:
    top, right, bottom, left = np.linalg.norm(np.roll(quads, -1, axis=1) - quads, axis=2).T
    return ((top + bottom) / 2 + _GUARD) / ((left + right) / 2 + _GUARD)


def _guess(elongation: Floats) -> Floats:
    return np.minimum(np.round(0.5 + elongation), _MOST_GUESSED_CHARACTERS)
