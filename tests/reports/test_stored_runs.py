from dataclasses import replace
from pathlib import Path

from tdbench.core.record import TrainingRecord
from tdbench.reports.papers import select_rows
from tdbench.reports.repro_report import write_results_page
from tdbench.reports.results import FinishedRun
from tdbench.reports.stored_runs import assign_runs

ROOT = Path(__file__).parents[2]


def test_the_results_page_is_current(command, tmp_path):
    assert command("report", ROOT / "results", "--tables", "atrr:5", "--out", tmp_path)[0] == 0
    assert (tmp_path / "results.md").read_text(encoding="utf-8") == (ROOT / "docs/results.md").read_text(
        encoding="utf-8"
    )


def test_rows_of_one_table_take_runs_of_one_budget():
    stored = TrainingRecord.load(ROOT / "results/totaltext/contournet-paper-4min/record.json")

    def run(model, steps):
        training, config = replace(stored.training, images_seen=steps), {"train_cfg": {"max_iters": steps}}
        return FinishedRun(Path(f"{model}-{steps}"), replace(stored, model=model, training=training, config=config))

    runs = [run("contournet", 900), run("contournet", 300), run("contournet-k5", 300)]
    results = assign_runs(select_rows("contournet:3,5"), runs)
    assert [result.runs[0].folder.name for result in results if result.runs] == [
        "contournet-300",
        "contournet-k5-300",
        "contournet-900",
    ]


def test_an_ablation_that_goes_the_other_way_is_marked(tmp_path):
    stored = TrainingRecord.load(ROOT / "results/totaltext/contournet-paper-4min/record.json")

    def run(model, hmean):
        scores = {"totaltext": replace(stored.scores["totaltext"], hmean=hmean)}
        return FinishedRun(Path(model), replace(stored, model=model, scores=scores))

    write_results_page([run("contournet", 0.7), run("contournet-k5", 0.71), run("contournet-k7", 0.68)], tmp_path)
    *_, worse_in_the_paper_only, worse_in_both = (tmp_path / "results.md").read_text(encoding="utf-8").splitlines()
    assert worse_in_the_paper_only.endswith("| -0.7 | +1.0 | **no** |")
    assert worse_in_both.endswith("| -1.0 | -2.0 | yes |")
