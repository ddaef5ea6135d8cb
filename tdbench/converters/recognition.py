"""Telling a format from the content of its files."""

from collections.abc import Sequence
from typing import Any

from tdbench.converters.format_table import FORMATS, formats_taking
from tdbench.converters.formats import ctw1500, turned_boxes, yolo
from tdbench.converters.formats.outline_rows import refuse_misplaced_scores
from tdbench.converters.formats.rows import Rows
from tdbench.converters.sources import Source
from tdbench.core.errors import InputError

ANY_JSON = "json"
_PROSE = "prose"
_SIGN_BYTES = 2**16


def of_one_kind(sources: list[Source]) -> tuple[list[Source], list[Source]]:
    """Split into the files of the commonest kind and the strays."""
    kinds: dict[str | None, list[Source]] = {}
    by_suffix = _formats_by_suffix()
    for source in sources:
        kinds.setdefault(_PROSE if source.is_prose else by_suffix.get(source.suffix), []).append(source)
    prose = kinds.pop(_PROSE, [])
    commonest, *others = sorted(kinds.values(), key=len, reverse=True) or [[]]
    return commonest, [source for kind in (*others, prose) for source in kind]


def _formats_by_suffix() -> dict[str, str]:
    return {".json": ANY_JSON} | {format.suffix: name for name, format in FORMATS.items() if format.suffix}


def recognise_files(sources: Sequence[Source]) -> str | None:
    by_suffix = _formats_by_suffix().get(sources[0].suffix) if sources else None
    if by_suffix not in (None, ANY_JSON):
        return by_suffix
    first = next((source for source in sources if source.text.strip() not in ("", "[]", "null")), None)
    start = first and first._replace(data=first.data[:_SIGN_BYTES])
    return next(
        (name for name, format in formats_taking("file").items() if start and format.looks_like(start)), by_suffix
    )


def recognise_document(source: Source, document: Any) -> str:
    for name, format in formats_taking("json").items():
        if format.looks_like(document):
            return name
    raise InputError(f"{source.name}: this JSON is in none of the formats {', '.join(formats_taking('json'))}")


def recognise_rows(rows: Rows, predictions: bool | None) -> str:
    if yolo.looks_like(rows):
        return "yolo"
    if 2 * ctw1500.look_like_offsets(rows).sum() > len(rows):
        return "ctw1500"
    if 2 * turned_boxes.look_like_td500(rows).sum() > len(rows):
        return "td500"
    if 2 * (turned := turned_boxes.look_like_box_angle(rows)).sum() > len(rows):
        fifth = rows.column(4)[turned]
        if (fifth < 0).any():
            return "box-angle"
        if predictions or (fifth % 1).any():
            option = {True: "--pred-format", False: "--gt-format", None: "--from"}[predictions]
            meaning = "text" if predictions is False else "a score"
            raise InputError(
                f"{rows.where(turned.argmax())}: the fifth number could be {meaning} "
                f"or an angle; name the format, as in {option} box or {option} box-angle"
            )
    if predictions:
        refuse_misplaced_scores(rows)
    return "polygon"
