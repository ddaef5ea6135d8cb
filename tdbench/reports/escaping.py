"""Text that stays text in LaTeX, Markdown and spreadsheets."""

import re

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
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", str(text)).replace("\n", " ")


def spreadsheet(text: str) -> str:
    return "'" + text if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
