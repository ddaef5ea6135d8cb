"""TedEval (Lee et al., 2019): matches of any multiplicity, credited by the characters that they hold."""

from typing import NamedTuple

import numpy as np
import shapely

from tdbench.core.geometry import ratio
from tdbench.core.ragged import owners_of, ranges, starts_of
from tdbench.core.regions import Bools, Floats, Ints
from tdbench.core.shapes import filled, unions
from tdbench.evaluators.characters import CutLabels, as_quadrilaterals, centres_inside, in_reading_order, text_lengths
from tdbench.evaluators.credit import Credit
from tdbench.evaluators.overlaps import Overlaps

_SHARE = 0.4
_VERTICAL_ASPECT = 1.5
_MULTI_LINE_DEGREES = 45


def tedeval(overlaps: Overlaps) -> Credit:
    measured, present = overlaps.once(_Measures.of), overlaps.present
    whole, recall, precision = measured.overlaps, measured.recall, measured.precision
    g, d = whole.g, whole.d
    credit = Credit(~whole.gt.ignored, present & ~measured.ignored_detections)
    cared = credit.gt_cared[g] & credit.det_cared[d]

    matches = cared & whole.exclusive(present[d] & (recall >= _SHARE) & (precision >= _SHARE))
    distance = np.hypot(*(measured.gt.centroid[g] - measured.det.centroid[d]).T)
    matches &= 2 * distance < measured.gt.diagonal[g] + measured.det.diagonal[d]
    parts = cared & (precision >= _SHARE)
    matches |= _one_line(g, d, parts & (whole.per_label(parts * recall)[g] >= _SHARE), measured.det)
    words = cared & (recall >= _SHARE)
    matches |= _one_line(d, g, words & (whole.per_detection(words * precision)[d] >= _SHARE), measured.gt)

    pairs, characters = (column[matches[measured.centres[0]]] for column in measured.centres)
    lengths = measured.lengths
    found_once = np.bincount(characters, minlength=lengths.sum()) == 1
    credit.recall = ratio(np.bincount(owners_of(lengths), found_once, len(lengths)), lengths)
    credit.precision = ratio(np.bincount(d[pairs], minlength=len(present)), whole.per_detection(matches * lengths[g]))
    credit.gt_matched[g[matches]] = credit.det_matched[d[matches]] = True
    return credit


class _Pivots(NamedTuple):
    """Of the outlines as given: neither cut, nor turned where the text is vertical."""

    quads: Floats
    centroid: Floats

    @property
    def diagonal(self) -> Floats:
        return np.linalg.norm(self.quads[:, 2:] - self.quads[:, :2], axis=2).mean(axis=1)


def _one_line(single: Ints, member: Ints, selected: Bools, pivots: _Pivots) -> Bools:
    """The selected pairs whose single region has two or more members, all on one line of text."""
    pairs = np.flatnonzero(selected)
    pairs = pairs[np.argsort(single[pairs], kind="stable")]
    sizes = np.bincount(single[pairs])
    one = np.repeat(pairs, sizes[single[pairs]])
    other = pairs[ranges(starts_of(sizes)[single[pairs]], sizes[single[pairs]])]
    one, other = one[one != other], other[one != other]
    corner = pivots.centroid[member[other]]
    left, centre = pivots.quads[member[one]][:, [0, 3]].mean(axis=1) - corner, pivots.centroid[member[one]] - corner
    degrees = np.degrees(np.arctan2(centre[:, 1], centre[:, 0]) - np.arctan2(left[:, 1], left[:, 0])) % 180
    bent = single[one[np.minimum(degrees, 180 - degrees) >= _MULTI_LINE_DEGREES]]
    return selected & np.isin(single, single[one]) & ~np.isin(single, bent)


class _Measures(NamedTuple):
    overlaps: Overlaps
    recall: Floats
    precision: Floats
    """Both for each pair, once ignored labels are cut out of the detections."""
    ignored_detections: Bools
    gt: _Pivots
    det: _Pivots
    lengths: Ints
    centres: tuple[Ints, Ints]

    @classmethod
    def of(cls, overlaps: Overlaps) -> "_Measures":
        gt, det, g, d = overlaps.gt, overlaps.det, overlaps.g, overlaps.d
        lengths, labels = text_lengths(gt), overlaps.once(CutLabels)
        shared, ignored = labels.intersection, gt.ignored[g]
        recall, precision = ratio(shared, labels.area[g]), ratio(shared, det.area[d])
        spanning = overlaps.per_detection((ignored & (recall > _SHARE)) * precision) >= _SHARE
        ignored_detections = spanning | ~overlaps.cared_detections(precision > _SHARE)

        cuts = np.flatnonzero(ignored & (recall > 0) & (overlaps.per_detection(shared * ~ignored)[d] > 0))
        cut, areas = np.unique(d[cuts]), det.area.copy()
        remains = shapely.difference(filled(det.outlines.take(cut)), unions(labels.shapes(g[cuts]), d[cuts]))
        areas[cut] = shapely.area(remains)

        quads = as_quadrilaterals(gt.outlines)
        width, height = np.ptp(quads, axis=1).T
        vertical = height > _VERTICAL_ASPECT * width
        return cls(
            overlaps,
            recall * ~ignored,
            ratio(shared * ~ignored, areas[d]),
            ignored_detections,
            _Pivots(quads, gt.outlines.centroids),
            _Pivots(as_quadrilaterals(det.outlines), det.outlines.centroids),
            lengths,
            centres_inside(overlaps, in_reading_order(quads, vertical), lengths),
        )
