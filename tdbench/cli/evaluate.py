"""Score predictions against labels under one or more official protocols.

tdbench eval gt.zip predictions/ --protocol icdar15,tiou
"""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from tdbench.cli.messages import warn
from tdbench.converters.readers import FORMATS
from tdbench.evaluators.protocols import PROTOCOLS
from tdbench.scoring import evaluate_sets, load_pair


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gt", type=Path, metavar="GT", help="labels: a folder, a zip archive or a file")
    parser.add_argument("pred", type=Path, metavar="PRED", help="predictions, likewise")
    parser.add_argument(
        "--protocol",
        metavar="A,B",
        help=f"{', '.join(PROTOCOLS)} (default: the official one for the label format)",
    )
    parser.add_argument("--gt-format", metavar="F", help=f"{', '.join(FORMATS)} (default: from the content)")
    parser.add_argument("--pred-format", metavar="F", help="as --gt-format")
    parser.add_argument("--yx", action="store_true", help="the predictions give y before x")
    parser.add_argument("--min-score", type=float, metavar="S", help="drop detections that score below S")
    parser.add_argument("--tr", type=float, help="area recall threshold of totaltext, deteval and icdar13")
    parser.add_argument("--tp", type=float, help="their area precision threshold")
    parser.add_argument("--json", action="store_true", help="print JSON, with scores as fractions")


def run(options: Namespace) -> int:
    protocols = options.protocol.lower().replace(",", " ").split() if options.protocol else []
    labels, predictions = load_pair(options.gt, options.pred, options.gt_format, options.pred_format, options.yx)
    scores = evaluate_sets(labels, predictions, protocols, options.min_score, options.tr, options.tp)
    warn(warning for score in scores for warning in score.warnings)
    print(json.dumps({"results": list(map(asdict, scores))}) if options.json else "\n".join(map(str, scores)))
    return 0
