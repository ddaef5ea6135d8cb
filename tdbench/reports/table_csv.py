import csv
import io
from collections.abc import Sequence
from dataclasses import asdict

from tdbench.reports.escaping import spreadsheet
from tdbench.reports.results import RowResult


def to_csv(results: Sequence[RowResult]) -> str:
    """One row a table row, scores in percent."""
    rows = list(map(_row, results))
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _row(result: RowResult) -> dict[str, object]:
    row, run = result.row, result.runs[0] if result.runs else None
    cells: dict[str, object] = {
        "paper": row.paper,
        "table": row.table,
        "dataset": row.dataset,
        "method": row.method,
        "quantity": "gain" if row.size else "score" if row.protocol else "speed",
        **{f"paper_{key}": value for key, value in asdict(row.printed).items()},
        **{f"measured_{key}": value and round(value, 2) for key, value in asdict(result.measured).items()},
        "status": result.status,
        "measured_on": run and run.data_description,
        "profile": run and run.record.profile,
        "hardware": result.hardware,
        "signature": run and row.protocol and run.record.scores[row.protocol].signature,
        "run": run and run.folder.name,
        "provenance": result.provenance,
    }
    return {key: spreadsheet(value) if isinstance(value, str) else value for key, value in cells.items()}
