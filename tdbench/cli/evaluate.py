"""Score predictions against labels under one or more official protocols.

tdbench eval gt.zip predictions/ --protocol icdar15,tiou
"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tdbench.cli.messages import inform, warn
from tdbench.converters.readers import FORMATS
from tdbench.evaluators.evaluation import MinScore
from tdbench.evaluators.protocols import PROTOCOLS
from tdbench.scoring import evaluate_all

_PASSED_ON = ("gt_format", "pred_format", "yx", "min_score", "tr", "tp", "iou")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gt", type=Path, metavar="GT", help="labels: a folder, a zip archive or a file")
    parser.add_argument("pred", type=Path, metavar="PRED", help="predictions, likewise")
    parser.add_argument(
        "--protocol", metavar="A,B", help=f"{', '.join(PROTOCOLS)} (default: the official one for the labels)"
    )
    parser.add_argument("--gt-format", metavar="F", help=f"{', '.join(FORMATS)} (default: from the content)")
    parser.add_argument("--pred-format", metavar="F", help="as --gt-format")
    parser.add_argument("--yx", action="store_true", help="the predictions give y before x")
    parser.add_argument(
        "--min-score",
        type=min_score,
        metavar="S",
        help="drop detections that score below S; `best` tunes S on this set",
    )
    parser.add_argument("--tr", type=float, help="area recall threshold of totaltext, deteval and icdar13")
    parser.add_argument("--tp", type=float, help="their area precision threshold")
    parser.add_argument("--iou", type=float, help="IoU threshold of icdar15, td500 and both ctw1500 (default: 0.5)")
    parser.add_argument("--curve", type=Path, metavar="FILE", help="write the precision-recall curve as CSV")
    parser.add_argument("--record", type=Path, metavar="FILE", help="write a run record, with each image's counts")
    parser.add_argument("--json", action="store_true", help="print JSON, with scores as fractions")


def min_score(text: str) -> MinScore:
    return "best" if text == "best" else float(text)


def run(options: Namespace) -> int:
    protocols = options.protocol.lower().replace(",", " ").split() if options.protocol else []
    settings = {name: getattr(options, name) for name in _PASSED_ON}
    scores = evaluate_all(options.gt, options.pred, protocols, curve=bool(options.curve), **settings)
    if options.record or options.curve:
        from tdbench.reports.score_files import write_score_files

        write_score_files(options.pred.resolve().name, scores, options.record, options.curve)

    results = list(scores.values())
    warn(warning for score in results for warning in score.warnings)
    for hint in results[0].hints:
        inform(f"hint: {hint}")
    if options.json:
        print(json.dumps({"results": [score.summary() for score in results]}))
    else:
        print(*results, *([f"labels: {results[0].edition}"] if results[0].edition else []), sep="\n")
    return 0
