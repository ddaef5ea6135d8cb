"""Text that stays text in LaTeX, Markdown and spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable, Mapping

_LATEX = str.maketrans(
    {
        **{mark: "\\" + mark for mark in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "†": r"\dag{}",
        "–": "--",
        "\n": " ",
    }
)


def latex(text: object) -> str:
    return str(text).translate(_LATEX)


def markdown(text: object) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", str(text)).replace("\n", " ").replace("\r", " ")


def spreadsheet(text: str) -> str:
    return "'" + text if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def as_csv(rows: Iterable[Mapping[str, object]]) -> str:
    """The first row's keys are the header."""
    rows, text = list(rows), io.StringIO()
    cells = ([spreadsheet(cell) if isinstance(cell, str) else cell for cell in row.values()] for row in rows)
    csv.writer(text).writerows([list(rows[0]), *cells])
    return text.getvalue()
