"""Telling what a source holds (samples, questions, RACE, SQuAD or passages) and reading it."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from corpus.files.cells import cell_text, quoted
from corpus.files.contents import Contents, NewQuestion, NewSample, Reference
from corpus.files.grid import Grid
from corpus.files.header import NO_COLUMN, name_key
from corpus.files.mapping import ColumnMap
from corpus.files.references import split_references
from corpus.files.samples import SampleRow, SampleTable, sample_table, split_name
from corpus.files.squad import is_squad, read_squad
from corpus.files.tables import require
from engines.errors import InputError

OWN_COLUMNS = ("title", "links", "question_id", "answer_start", "options", "generation_method", "screening_score")
PAIR_COLUMNS = ("2string", "sentence2")
QUESTION_COLUMNS = {"title", "id", "questionid", "answerstart"}

Adder = Callable[[Contents, SampleRow, str], None]


def read_source(grids: list[Grid], column_map: ColumnMap, split: str, contents: Contents, name: str = "") -> None:
    """Add a file, or one split of a hub data set, to `contents`. `split` fills in for rows without one."""
    if grids and is_squad(grids[0]):
        read_squad(grids[0], split, contents)
        return
    samples = sample_table(grids, column_map, required=(), skipped=contents.skipped)
    table = contents.table = samples.table
    contents.kind, add = _kind(samples, column_map)
    contents.columns = samples.understood
    if not split and "split" not in table.columns and (split := _released_split(name, contents)):
        contents.notes.append(f"Took the split, {split}, from the file's name.")
    # "Title" and "Question ID" are looked up under one spelling.
    spellings = {name: own for name in table.header for own in OWN_COLUMNS if name_key(name) == name_key(own)}
    for cells in table.rows:
        contents.on_row()
        place = f"row {cells.number}"
        try:
            row = samples.read(cells)
            row.split = row.split or split
            for name, own in spellings.items():
                if name in row.extra and own not in row.extra:
                    row.extra[own] = row.extra.pop(name)
            add(contents, row, place)
        except InputError as error:
            contents.reject(place, error)


def _kind(samples: SampleTable, column_map: ColumnMap) -> tuple[str, Adder]:
    table = samples.table
    if not table.columns and "text" in samples.other_columns:
        table.columns["context"] = samples.other_columns.pop("text")
    roles = table.columns.keys() - {"split"}
    others = {name_key(name) for name in samples.other_columns}
    if roles == {"context"}:
        return "passages", _add_passage
    if {"question", "reference"} <= roles and "candidate" not in roles:
        if "options" in others:
            return "multiple choice", _add_choices
        # Beside a label, or a reference and an unknown column, the candidates were probably missed.
        plain_answer = name_key(table.header[table.columns["reference"]]) in ("answer", "answers")
        if column_map.candidate == NO_COLUMN or ("label" not in roles and (plain_answer or others <= QUESTION_COLUMNS)):
            samples.keep_as_extra("label")
            return "questions", _add_question
    require(table, ("reference", "candidate"))
    return "samples", _add_sample


def _released_split(name: str, contents: Contents) -> str:
    """MRPC, PAWS and RACE tell their split only in the name. A teacher's "test 3.csv" means something else."""
    if contents.kind != "multiple choice" and name_key(contents.columns.get("candidate", "")) not in PAIR_COLUMNS:
        return ""
    words = re.findall("[a-z]+", name.lower())
    sides = {split_name(word) for word in words if word in ("train", "dev", "validation", "test")}
    return sides.pop() if len(sides) == 1 else ""


def _add_passage(contents: Contents, row: SampleRow, place: str) -> None:
    if not row.context:
        raise InputError("the context is blank.")
    known = len(contents.passages)
    links = tuple(title for title, _ in split_references(row.extra.get("links")))
    contents.add_passage(cell_text(row.extra.get("title")), row.context, links)
    if len(contents.passages) == known:
        contents.skipped.add("repeated passage", place)


def _add_question(contents: Contents, row: SampleRow, place: str) -> None:
    if not row.question:
        raise InputError("the question is blank.")
    if "id" in row.extra and "question_id" not in row.extra:
        row.extra["question_id"] = row.extra.pop("id")
    if row.split:
        row.extra["split"] = row.split
    if not contents.add_question(_question(contents, row, place, row.extra))[1]:
        contents.skipped.add("repeated question", place)


def _add_sample(contents: Contents, row: SampleRow, place: str) -> None:
    method, score = cell_text(row.extra.pop("generation_method", "")), _score(row.extra.pop("screening_score", ""))
    if len(method) > 100:
        raise InputError("the generation method is over 100 characters long.")
    question, _ = contents.add_question(_question(contents, row, place, {}))
    contents.samples.append(NewSample(question, row.candidate, row.label, row.split, row.extra, method, score))


def _add_choices(contents: Contents, row: SampleRow, place: str) -> None:
    """As in RACE: the right option is the reference, and the others are incorrect samples."""
    cell = row.extra.pop("options", "")
    options = [cell_text(one) for one in cell] if isinstance(cell, list) else _listed_options(cell)
    answer = row.references[0] if row.references else ""
    letters = {chr(ord("A") + position): option for position, option in enumerate(options[:26])}
    right = letters.get(answer.upper(), answer if answer in options else None)
    if right is None:
        raise InputError(
            f"the answer {quoted(answer)} is not one of its {len(options)} options, nor the letter of one."
        )
    if not right:
        contents.skipped.add("question whose right option is blank", place)
        return
    row.references, row.offsets = [right], [None]
    question, _ = contents.add_question(_question(contents, row, place, {}))
    seen = {right}
    options.remove(right)
    for option in options:
        if not option or option in seen:
            contents.skipped.add("repeated option" if option else "blank option", place)
            continue
        seen.add(option)
        contents.samples.append(NewSample(question, option, "incorrect", row.split, row.extra))


def _listed_options(cell: Any) -> list[str]:
    """In a flat file the options are a JSON list, in which a blank one still takes its letter."""
    try:
        options = json.loads(cell_text(cell))
    except ValueError, RecursionError:
        options = [text for text, _ in split_references(cell)]
    if not isinstance(options, list) or len(options) < 2:
        raise InputError('the options must be a list, such as ["one", "two"].')
    return [cell_text(option) for option in options]


def _question(contents: Contents, row: SampleRow, place: str, extra: dict[str, Any]) -> NewQuestion:
    """Take the question's own columns out of the row's extra ones."""
    offsets = (
        _offsets(row.extra.pop("answer_start"), len(row.references)) if "answer_start" in row.extra else row.offsets
    )
    references: list[Reference] = list(zip(row.references, offsets, strict=True))
    placed = contents.place_references(row.context, references, place)
    passage = contents.add_passage(cell_text(row.extra.pop("title", "")) if row.context else "", row.context)
    return NewQuestion(passage, row.question, placed, cell_text(row.extra.pop("question_id", "")), extra)


def _offsets(cell: Any, count: int) -> list[int | None]:
    try:
        offsets: list[int | None] = [int(part) for part in cell_text(cell).strip("[]").split(",")]
    except ValueError:
        offsets = []
    if len(offsets) != count:
        raise InputError("answer_start must hold one whole number for each reference.")
    return offsets


def _score(cell: Any) -> float | None:
    if not (text := cell_text(cell)):
        return None
    with suppress(ValueError):
        if 0 <= (score := float(text.replace(",", "."))) <= 1:
            return score
    raise InputError(f"the screening score {quoted(text)} is not a number from 0 to 1.")
