"""Text files with one region a row: numbers first, then perhaps a score or a transcription."""

import re
from collections.abc import Sequence
from itertools import compress, islice

import numpy as np

from tdbench.converters.formats.spellings import (
    FEWEST_NUMBERS,
    NUMBER,
    PADDING,
    fields_of,
    is_comment,
    is_title,
    split_row,
    with_commas,
)
from tdbench.converters.sources import Source
from tdbench.core.errors import InputError
from tdbench.core.limits import MAX_COORDINATE, MAX_REGIONS, MAX_VERTICES
from tdbench.core.outlines import Outlines
from tdbench.core.ragged import batches, owners_of, ranges, starts_of
from tdbench.core.regions import Bools, Floats, Ints, Region, RegionSet, as_points

IGNORE_MARK = "###"

_FIELD = rf"[ \t]*+{NUMBER} *+"
# Matches any line. The first group is empty unless the line starts with plain numbers and commas.
_LINE = re.compile(rf"((?>(?>\d++,|{_FIELD},){{3,}}(?:{_FIELD}\t)*(?:{_FIELD}(?=[;\x1a]*+\n))?))?(.*+)\n", re.ASCII)
# Room for a blank line after each row, and for the carriage returns that Windows doubles.
_MAX_LINES = 4 * MAX_REGIONS
_LINES_A_BATCH = 2**15
_NUMBERS_A_BATCH = 2**20
_COLUMN_NUMBERS = ",".join(map(str, range(100)))


class Rows:
    """The rows of all of a set's files, as columns."""

    rests: list[str]
    """What follows each row's leading numbers. The last few of those may turn out to be text too."""
    separators: list[str]
    lengths: Ints
    """How many leading numbers each row has."""
    _heads: list[str]
    _file: Ints
    _line: Ints

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self.warnings: list[str] = []
        self._split_lines()
        kept = self._settle_irregular_lines()
        self._file, self._line = self._file[kept], self._line[kept]
        self._heads, self.rests, self.separators = (
            list(compress(column, kept.tolist())) for column in (self._heads, self.rests, self.separators)
        )
        self._drop_padding()
        self._parse_numbers()

    def __len__(self) -> int:
        return len(self.rests)

    def where(self, row: int | np.intp) -> str:
        return f"{self._sources[self._file[row]].name}:{self._line[row]}"

    def refuse(self, faulty: Bools, reason: str) -> None:
        if faulty.any():
            raise InputError(f"{self.where(faulty.argmax())}: {reason}")

    def numbers(self, row: int) -> Floats:
        return self._values[self._starts[row] :][: self.lengths[row]]

    def column(self, place: Ints | int) -> Floats:
        """Each row's number at `place`, or its last if it is shorter."""
        return self._values[self._starts + np.minimum(place, self.lengths - 1)]

    def outlines(self, counts: Ints | int, first: int = 0) -> Outlines:
        """The `counts` coordinates from place `first` on, which every row must have."""
        counts = np.broadcast_to(counts, len(self))
        whole = counts.sum() == len(self._values)
        values = self._values if whole else self._values[ranges(self._starts + first, counts)]
        outlines = Outlines(values.reshape(-1, 2), counts // 2)
        if not max(values.max(initial=0), -values.min(initial=0)) <= MAX_COORDINATE:
            row = (abs(outlines.bounds) <= MAX_COORDINATE).all(axis=1).argmin()
            as_points(outlines.split()[row], self.where(row))
        return outlines

    def has_text_field(self, row: int) -> bool:
        """Whether a field follows the numbers, if only an empty one."""
        return self._heads[row].endswith(self.separators[row])

    def text_after(self, row: int, count: int) -> str:
        """The transcription, given that the first `count` fields are not part of it."""
        separator = self.separators[row]
        fields = [*fields_of(self._heads[row], separator)[count:], self.rests[row]]
        return _unquoted(separator.join(filter(None, fields)).strip())

    def texts_after(self, counts: Ints | int) -> list[str]:
        counts = np.broadcast_to(counts, len(self))
        texts = [_unquoted(rest) if rest[:1] == '"' else rest for rest in map(str.strip, self.rests)]
        for row in np.flatnonzero(self.lengths > counts).tolist():
            texts[row] = self.text_after(row, counts[row])
        return texts

    def region_set(self, regions: Sequence[Region], format: str) -> RegionSet:
        """The regions, one for each row, by image."""
        counts, in_order = np.bincount(self._file, minlength=len(self._sources)).tolist(), iter(regions)
        images = {each.image: list(islice(in_order, count)) for each, count in zip(self._sources, counts, strict=True)}
        return RegionSet(images, format=format, warnings=self.warnings)

    def _split_lines(self) -> None:
        texts = [source.text.rstrip("\n") + "\n" for source in self._sources]
        counts = np.array([text.count("\n") for text in texts], dtype=np.intp)
        if counts.max(initial=0) > _MAX_LINES:
            name = self._sources[int(counts.argmax())].name
            raise InputError(f"{name}: {counts.max():,} lines exceed the limit of {MAX_REGIONS:,} regions an image")
        self._heads, self.rests = [], []
        for batch in batches(counts, _LINES_A_BATCH):
            lines = _LINE.findall("".join(texts[batch]))
            self._heads += [re.sub(r"(?<=[\d.]) *\t", ",", head) if "\t" in head else head for head, _ in lines]
            self.rests += [rest for _, rest in lines]
        self.separators = [","] * len(self.rests)
        self._file, self._line = owners_of(counts), ranges(1, counts)

    def _settle_irregular_lines(self) -> Bools:
        """Split the lines that are spelled some other way. Returns which lines are rows."""
        is_row = np.fromiter(map(bool, self._heads), bool, len(self))
        self._skip_column_numbers(is_row)
        skipped, last_row = [], np.maximum.accumulate(np.where(is_row, np.arange(len(self)), -1)).tolist()
        files, latest, indented = self._file.tolist(), -1, np.zeros(len(self), dtype=bool)
        for line in np.flatnonzero(~is_row).tolist():
            text, latest = self.rests[line], max(latest, last_row[line])
            if not text or not text.strip(PADDING + '"\xa0\ufeff'):
                continue
            row = split_row(text)
            above_rows = latest < 0 or files[latest] != files[line]
            short = not row or len(row.head.split(row.separator, FEWEST_NUMBERS)) <= FEWEST_NUMBERS
            if (short and above_rows and is_title(text)) or is_comment(text):
                skipped.append(line)
            elif row:
                self._heads[line], self.rests[line], self.separators[line] = row
                is_row[line], indented[line], latest = True, text[0] in ",;", line
            else:
                raise InputError(
                    f"{self.where(line)}: expected UTF-8 text that starts with coordinates, found {text[:40]!r}; "
                    "columns in any other order need a header that names them"
                )
        if indented.any():
            self.refuse(indented & np.isin(self._file, self._file[is_row & ~indented]), "the first cell is empty")
        self._account_for(skipped, is_row)
        return is_row

    def _skip_column_numbers(self, is_row: Bools) -> None:
        """Leave out the header 0,1,2,… that pandas writes."""
        for line in np.flatnonzero(self._line == 1).tolist():
            text = self._heads[line] + self.rests[line]
            if text.startswith((",0,1,2,3", "0,1,2,3")) and _COLUMN_NUMBERS.startswith(text.lstrip(",")):
                if text[0] == ",":
                    raise InputError(f"{self.where(line)}: the first column is a row index; save with index=False")
                if text.count(",") > FEWEST_NUMBERS or is_row[line + 1 : line + 2].any():
                    is_row[line], self.rests[line] = False, f"# {text}"

    def _account_for(self, skipped: list[int], is_row: Bools) -> None:
        has_rows = np.bincount(self._file[is_row], minlength=len(self._sources)) > 0
        # A header above no rows is an image without text. Anything else could be a detector's error message.
        headers = {self.rests[line] for line in skipped if has_rows[self._file[line]]}
        for line in skipped:
            if (text := self.rests[line]) not in headers and not is_comment(text):
                raise InputError(f"{self.where(line)}: the file holds no coordinates, only {text[:40]!r}")
        if skipped:
            self.warnings.append(
                f"{len(skipped)} title or comment lines were skipped (first: {self.where(skipped[0])})"
            )

    def _drop_padding(self) -> None:
        """Spreadsheets pad every row of a file to one width. Elsewhere a last comma belongs to the transcription."""
        padded = [row for row, rest in enumerate(self.rests) if rest and rest[-1] in PADDING]
        rectangular: dict[int, bool] = {}
        worded: dict[int, bool] = {}
        for row in padded:
            file, bare = int(self._file[row]), self.rests[row].rstrip(PADDING)
            if file not in rectangular:
                rows = range(*np.searchsorted(self._file, [file, file + 1]))
                cells = (self._heads[each] + re.sub('".*"', "", self.rests[each]) for each in rows)
                widths = {line.count(self.separators[row]) for line in cells}
                rectangular[file] = len(rows) > 1 and len(widths) == 1
                worded[file] = any(self.rests[each].strip(PADDING) for each in rows)
            if self.rests[row] in (",", ";", "|") and worded[file] and not rectangular[file]:
                continue
            if bare.strip() in ("", IGNORE_MARK) or bare.endswith('"'):
                self.rests[row] = bare
            else:
                self.rests[row] = self.rests[row].rstrip("\x1a" + self.separators[row] * rectangular[file])

    def _parse_numbers(self) -> None:
        plain = [head.rstrip(", ") for head in self._heads]
        if others := [row for row, separator in enumerate(self.separators) if separator != ","]:
            spelled = [self._heads[row] for row in others], [self.separators[row] for row in others]
            for row, numbers in zip(others, with_commas(*spelled, lambda at: self.where(others[at])), strict=True):
                plain[row] = numbers
        self.lengths = np.array([numbers.count(",") for numbers in plain], dtype=np.intp) + 1
        self.refuse(self.lengths > 2 * MAX_VERTICES + 1, f"the outline exceeds the limit of {MAX_VERTICES:,} vertices")
        self._starts = starts_of(self.lengths)
        parts = (_as_numbers(",".join(plain[batch])) for batch in batches(self.lengths, _NUMBERS_A_BATCH))
        self._values = np.concatenate(list(parts), dtype=np.float64)


def _as_numbers(text: str) -> np.ndarray:
    # Whole numbers parse ten times faster as such.
    return np.fromstring(text, np.float64 if "." in text or "e" in text or "E" in text else np.int64, sep=",")


def _unquoted(text: str) -> str:
    if len(text) < 2 or text[0] != '"' or text[-1] != '"':
        return text
    inner = text[1:-1]
    # Spreadsheets double a quote, whereas the ICDAR formats put a backslash before it.
    if '""' in inner and '"' not in inner.replace('""', ""):
        return _unquoted(inner.replace('""', '"'))
    return re.sub(r'\\(["\\])', r"\1", inner) if "\\" in inner else inner
