"""Text files with one region a row: numbers first, then perhaps a score or a transcription."""

import re
from dataclasses import dataclass

from tdbench.converters.sources import Source
from tdbench.core.errors import InputError

IGNORE_MARK = "###"

_NUMBER = r"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+"
_FIRST_SEPARATOR = re.compile(rf"{_NUMBER}\s*?([,;\t])")
_QUOTED_NUMBER = re.compile(rf'"({_NUMBER})"')
_LEADING_NUMBERS = {
    **{mark: re.compile(rf"(?: *+{_NUMBER} *+(?:{mark}|$))++", re.ASCII) for mark in ",;\t"},
    " ": re.compile(rf"(?:{_NUMBER}(?:\s++|$))++", re.ASCII),
}


@dataclass(slots=True)
class Row:
    where: str
    numbers: list[str]
    """The leading numeric fields, as written. The last few may turn out to be text."""
    rest: str
    separator: str
    has_text_field: bool
    """A field follows the numbers, if only an empty one."""

    def text_after(self, count: int) -> str:
        """The transcription, given that the first `count` fields are not part of it."""
        fields = [*self.numbers[count:], self.rest] if self.rest else self.numbers[count:]
        text = self.separator.join(fields).strip()
        if len(text) > 1 and text[0] == text[-1] == '"':
            return re.sub(r'\\(["\\])', r"\1", text[1:-1])
        return text


def split_rows(source: Source) -> list[Row]:
    rows = [_split_row(where, line) for where, line in source.lines()]
    # Spreadsheets pad every row to one width. Elsewhere a last comma belongs to the transcription.
    widths = {len(row.numbers) + row.rest.count(row.separator) for row in rows}
    for row in rows:
        bare = row.rest.rstrip(row.separator)
        if bare in ("", IGNORE_MARK) or (len(rows) > 1 and len(widths) == 1):
            row.rest = bare
    return rows


def _split_row(where: str, line: str) -> Row:
    if line.startswith('"'):
        line = _QUOTED_NUMBER.sub(r"\1", line)
    first = _FIRST_SEPARATOR.match(line)
    separator = first[1] if first else " "
    leading = _LEADING_NUMBERS[separator].match(line)
    if not leading:
        raise InputError(f"{where}: expected UTF-8 text that starts with coordinates, found {line[:40]!r}")
    head, rest = leading[0], line[leading.end() :]
    numbers = head.split() if separator == " " else head.removesuffix(separator).split(separator)
    return Row(where, numbers, rest, separator, head.endswith(separator))
