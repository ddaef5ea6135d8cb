"""Compare run or speed records with a baseline. Exits with 1 on a regression, and 2 if they cannot be compared.

tdbench gate baseline.json candidate.json --junit gate.xml >> "$GITHUB_STEP_SUMMARY"
"""

import math
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tdbench.bench.gate import Tolerances, gate
from tdbench.core.errors import InputError
from tdbench.core.files import require_replaceable, starts_with, write_text
from tdbench.reports.gate_report import JUNIT_START, as_junit, as_markdown


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("baseline", type=Path, metavar="BASELINE", help="a record, or a folder of records")
    parser.add_argument("candidate", type=Path, metavar="CANDIDATE", help="likewise")
    parser.add_argument("--hmean-tolerance", type=tolerance, default=0.5, metavar="POINTS", help="default: 0.5")
    parser.add_argument("--fps-tolerance", type=tolerance, default=12, metavar="PERCENT", help="default: 12")
    parser.add_argument("--only", choices=("hmean", "fps"), help="default: whatever the baseline holds")
    parser.add_argument("--junit", type=Path, metavar="FILE", help="write JUnit XML")


def tolerance(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def run(options: Namespace) -> int:
    tolerances = Tolerances(
        hmean=None if options.only == "fps" else options.hmean_tolerance,
        fps=None if options.only == "hmean" else options.fps_tolerance,
    )
    if options.junit:
        require_replaceable(options.junit, starts_with(JUNIT_START))
    try:
        checks = gate(options.baseline, options.candidate, tolerances)
    except InputError as error:
        if options.junit:
            write_text(options.junit, as_junit([], str(error)))
        raise
    if options.junit:
        write_text(options.junit, as_junit(checks))
    print(as_markdown(checks))
    return 0 if all(check.passed for check in checks) else 1
