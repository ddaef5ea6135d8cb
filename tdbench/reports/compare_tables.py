"""A comparison as tables of text, which every output format lays out alike."""

from collections.abc import Iterator
from typing import NamedTuple

from tdbench.core.analysis import ERROR_KINDS, Band, ErrorTally
from tdbench.core.bootstrap import Interval
from tdbench.reports.comparison import Comparison, Leaderboard
from tdbench.reports.escaping import as_csv


class TextTable(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]
    text_columns: tuple[int, ...] = (0,)
    """The others hold figures."""


def percent(share: float | None, sign: str = "") -> str:
    return "–" if share is None else f"{100 * share:{sign}z.1f}"


def span(interval: Interval, sign: str = "") -> str:
    return f"{percent(interval.low, sign)} to {percent(interval.high, sign)}"


def leaderboard_table(board: Leaderboard) -> TextTable:
    rows = [
        [
            str(rank),
            entrant.name,
            *map(percent, (score.recall, score.precision, score.hmean)),
            span(interval),
            percent(score.ap),
            f"{entrant.pace.fps:.1f}" if entrant.pace else "–",
            score.signature,
        ]
        for rank, entrant, score, interval in board.standings
    ]
    headings = ["Rank", "Detector", "R", "P", "H", "95% interval", "AP", "fps", "Signature"]
    return TextTable(f"Leaderboard under {board.protocol}", headings, rows, (1, 8))


def gap_table(board: Leaderboard) -> TextTable:
    rows = []
    for gap in board.gaps:
        ahead, behind = board.standings[gap.first], board.standings[gap.second]
        figures = percent(ahead.score.hmean - behind.score.hmean, "+"), span(gap.interval, "+"), f"{gap.p:.3f}"
        rows.append([ahead.entrant.name, behind.entrant.name, *figures, "real" if gap.is_real else "could be chance"])
    return TextTable(
        f"Gaps under {board.protocol}", ["Ahead", "Behind", "Gap", "95% interval", "p", "Verdict"], rows, (0, 1, 5)
    )


def ranking_tables(comparison: Comparison) -> list[TextTable]:
    tables = (make(board) for board in comparison.leaderboards for make in (leaderboard_table, gap_table))
    return [table for table in tables if table.rows]


def error_tables(comparison: Comparison) -> Iterator[TextTable]:
    board = comparison.leaderboards[0]
    entrants = [standing.entrant for standing in board.standings]
    rows = [[each.name, *(_tally(each.analysis.errors[kind]) for kind in ERROR_KINDS)] for each in entrants]
    title = f"Errors under {board.protocol}, and the Hmean that mending each kind would gain"
    yield TextTable(title, ["Detector", *(kind.caption.capitalize() for kind in ERROR_KINDS)], rows)
    for measure, bands in entrants[0].analysis.bands.items():
        rows = [[each.name, *map(_recall, each.analysis.bands[measure])] for each in entrants]
        yield TextTable(
            f"Recall by {measure}", ["Detector", *(f"{band.name} ({band.labels:,})" for band in bands)], rows
        )


def _tally(errors: ErrorTally) -> str:
    return f"{errors.labels or errors.detections:,} ({percent(errors.gain, '+')})"


def _recall(band: Band) -> str:
    return percent(band.recall if band.labels else None)


def leaderboard_csv(comparison: Comparison) -> str:
    return as_csv(
        {
            "protocol": board.protocol,
            "rank": rank,
            "detector": entrant.name,
            **{name: round(100 * getattr(score, name), 4) for name in ("recall", "precision", "hmean")},
            **{f"hmean_{end}": round(100 * value, 4) for end, value in interval._asdict().items()},
            "ap": score.ap and round(100 * score.ap, 4),
            "fps": entrant.pace and round(entrant.pace.fps, 3),
            "signature": score.signature,
        }
        for board in comparison.leaderboards
        for rank, entrant, score, interval in board.standings
    )


def errors_csv(comparison: Comparison) -> str:
    return as_csv(
        {"detector": entrant.name, "kind": kind.caption, **errors._asdict(), "gain": round(100 * errors.gain, 4)}
        for entrant in comparison.entrants
        for kind, errors in entrant.analysis.errors.items()
    )
