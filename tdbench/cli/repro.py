"""Train, score and time what the two papers' tables need, and write the report.

tdbench repro --data data/ --profile paper --tables atrr:4,5,contournet:5
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from tdbench.cli.messages import inform
from tdbench.cli.recipe_options import add_recipe_arguments, read_recipe
from tdbench.core.errors import InputError
from tdbench.core.files import claim_folder

if TYPE_CHECKING:
    from tdbench.bench.plan import Plan
    from tdbench.converters.datasets import Dataset


def add_arguments(parser: ArgumentParser) -> None:
    add_recipe_arguments(parser)
    parser.add_argument("--tables", metavar="LIST", help="such as atrr, or atrr:2,4-6,contournet:5 (default: all)")
    parser.add_argument("--out", type=Path, default=Path("runs/repro"), metavar="DIR", help="default: runs/repro")
    parser.add_argument("--jobs", type=int, metavar="N", help="runs at once (default: a core each for quick, else 1)")
    parser.add_argument(
        "--shard", type=shard, default=(1, 1), metavar="K/N", help="do the Kth of N shares; `tdbench report` joins them"
    )
    parser.add_argument("--dry-run", action="store_true", help="show the plan and stop")


def shard(text: str) -> tuple[int, int]:
    number, count = map(int, text.split("/"))
    if not 1 <= number <= count:
        raise ValueError(text)
    return number, count


def run(options: Namespace) -> int:
    from tdbench.reports.papers import select_rows

    rows, recipe = select_rows(options.tables), read_recipe(options)

    from tdbench.bench.plan import make_plan
    from tdbench.bench.repro import carry_out, collect_results, default_jobs, time_peers
    from tdbench.reports.repro_report import TABLES_REPORT, write_report
    from tdbench.reports.results import distinct_runs, with_peer_speeds

    datasets, notes = _gather_data(options.data)
    inform("\n".join(notes))
    plan = make_plan(rows, datasets, recipe)
    if not plan.runs:
        raise InputError(f"{options.data} holds no usable data set for these tables")
    plan = plan.shard(*options.shard)
    if options.dry_run:
        print(_describe(plan, options.out))
        return 0
    inform(_describe(plan, options.out))
    with claim_folder(options.out, TABLES_REPORT):
        failures = carry_out(plan, options.out, options.jobs or default_jobs(recipe.profile))
        results = with_peer_speeds(
            collect_results(rows, plan, options.out, failures), time_peers(rows, plan, options.out)
        )
        write_report(results, notes, options.out)
    for finished in distinct_runs(results):
        scores = ", ".join(f"{name} {score.hmean:.1%}" for name, score in finished.record.scores.items())
        print(f"{finished.record.model} on {finished.data_description}, {recipe.profile} profile. Hmean: {scores}")
    print(f"Report: {options.out / 'index.html'}")
    if failures:
        inform(f"{len(failures)} of {len(plan.runs)} runs failed; the same command tries them again")
    return 1 if failures else 0


def _gather_data(root: Path | None) -> tuple[dict[str, "Dataset"], list[str]]:
    """The usable data sets, and a line on each set that the papers use."""
    from tdbench.bench.scenes import generated_dataset
    from tdbench.converters.datasets import survey_datasets

    if root:
        return survey_datasets(root)
    scenes = generated_dataset()
    return {scenes.name: scenes}, ["No --data was given, so one set of generated scenes stands in for every data set."]


def _describe(plan: "Plan", out: Path) -> str:
    from tdbench.bench.repro import run_state

    lines = [f"{len(plan.runs)} runs for {len(plan.sources)} table rows:"]
    for planned in plan.runs:
        rows = [row for row, sources in plan.sources.items() if any(source is planned for source in sources)]
        tables = dict.fromkeys(f"{row.paper.lower()}:{row.table}" for row in rows)
        lines.append(f"  {planned.name:<56} {run_state(planned, out):<10} {' '.join(tables)}")
    return "\n".join(lines)
