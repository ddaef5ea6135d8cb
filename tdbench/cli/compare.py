"""Rank detectors, say which gaps are real, and show their errors in a report that opens offline.

tdbench compare labels/ runs/rapidocr ours=predictions.zip --images photos/ --out runs/comparison
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tdbench.cli.messages import warn
from tdbench.cli.scoring_options import add_scoring_arguments, chosen_protocols
from tdbench.core.analysis import Analysis
from tdbench.core.errors import InputError
from tdbench.core.files import ALL_PREDICTIONS, claim_folder
from tdbench.core.regions import RegionSet
from tdbench.evaluators.evaluation import Options
from tdbench.evaluators.protocols import given_thresholds
from tdbench.scoring import load_labels, load_predictions


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gt", type=Path, metavar="GT", help="labels: a folder, a zip archive or a file")
    parser.add_argument("pred", nargs="+", metavar="PRED", help="each detector's predictions, as PATH or NAME=PATH")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    add_scoring_arguments(parser)
    parser.add_argument(
        "--speed", type=Path, action="append", default=[], metavar="FILE", help="a record of `tdbench speed`"
    )


def run(options: Namespace) -> int:
    from tdbench.bench.comparing import find_paces, name_predictions, write_thumbnails
    from tdbench.converters.images import attach_images
    from tdbench.reports.compare_report import clear_comparison, write_comparison
    from tdbench.reports.comparison import Comparison, Entrant

    paths, labels = name_predictions(options.pred), load_labels(options.gt, options.gt_format, options.images)
    paces, warnings = find_paces(paths, options.speed)
    entrants = [Entrant(name, _analyse(name, path, labels, options), paces.get(name)) for name, path in paths.items()]
    shown = attach_images(labels, options.images) if options.images else RegionSet(labels.regions)
    if options.images and (absent := len(labels.regions) - len(shown.files)):
        warnings.append(f"{absent} of {len(labels.regions)} images are not in {options.images}, and get outlines alone")
    comparison = Comparison(entrants[0].analysis.scores[0].edition or options.gt.resolve().name, shown, entrants)
    with claim_folder(options.out, "a comparison"):
        clear_comparison(options.out)
        thumbnails, unreadable = write_thumbnails(comparison, options.out)
        write_comparison(comparison, thumbnails, options.out)
    warn(warnings + unreadable)
    warn(f"{', '.join(names)}: {remark}" for remark, names in comparison.remarks.items())
    for board in comparison.leaderboards:
        for rank, entrant, score, (low, high) in board.standings:
            print(f"{rank}. {entrant.name}: Hmean {score.hmean:.1%} ({low:.1%} to {high:.1%})  [{score.signature}]")
    print(f"Report: {options.out / 'index.html'}")
    return 0


def _analyse(name: str, path: Path, labels: RegionSet, options: Namespace) -> Analysis:
    from tdbench.evaluators.analysis import analyse

    thresholds = given_thresholds(tr=options.tr, tp=options.tp, iou=options.iou)
    try:
        predictions = load_predictions(path, labels, options.pred_format, options.yx, options.images, options.coco)
        beside = path / ALL_PREDICTIONS
        with_weak = load_predictions(beside, labels, None, options.yx, None, None) if beside.is_file() else None
        settings = Options(thresholds, options.min_score, hints=True)
        return analyse(labels, predictions, chosen_protocols(options), settings, with_weak)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
