"""SQuAD 1.1 and 2.0: articles that hold paragraphs that hold questions."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from corpus.files.cells import cell_text, plain, quoted
from corpus.files.contents import Contents, NewQuestion
from corpus.files.grid import Grid
from corpus.files.references import split_references
from corpus.files.writing import replacing
from engines.errors import InputError

OWN_KEYS = {"id", "question", "answers", "is_impossible"}

Paragraph = tuple[str, str, list[dict[str, Any]]]  # Title, text and questions.


def is_squad(grid: Grid) -> bool:
    return "paragraphs" in (grid.names or ())


def read_squad(grid: Grid, split: str, contents: Contents) -> None:
    contents.kind = "SQuAD"
    contents.credit = cell_text(grid.about.get("credit"))
    for place, title, context, entries in _paragraphs(grid):
        passage = contents.add_passage(title, context)
        for number, entry in enumerate(entries, 1):
            contents.on_row()
            where = f"{place}, question {number}"
            try:
                question = _question(entry, passage, context, split, where, contents)
            except InputError as error:
                contents.reject(where, error)
                continue
            if not contents.add_question(question)[1]:
                contents.skipped.add("repeated question", where)


def _paragraphs(grid: Grid) -> Iterator[tuple[str, str, str, list[Any]]]:
    for number, cells in grid.rows():
        article = dict(zip(grid.names or (), cells, strict=True))
        place = f"article {number}"
        try:
            title = cell_text(article.get("title"))
            for position, paragraph in enumerate(_part(article, "paragraphs", list), 1):
                place = f"article {number}, paragraph {position}"
                context = cell_text(_part(paragraph, "context", str))
                yield place, title, context, _part({"qas": [], **paragraph}, "qas", list)
        except InputError as error:
            raise InputError(f"In {place}, {error}") from error


def _question(entry: Any, passage: int | None, context: str, split: str, place: str, contents: Contents) -> NewQuestion:
    text = cell_text(_part(entry, "question", str))
    answers = [] if entry.get("is_impossible") is True else _part(entry, "answers", list)
    references = split_references(answers)
    if answers and not references:
        raise InputError("its answer is blank.")
    if not text and not references:
        raise InputError("it has neither a question nor an answer.")
    extra = plain({key: value for key, value in entry.items() if key not in OWN_KEYS})
    return NewQuestion(
        passage,
        text,
        contents.place_references(context, references, place),
        cell_text(entry.get("id")),
        extra | {"split": split} if split else extra,
    )


def _part(holder: Any, key: str, kind: type) -> Any:
    if not isinstance(holder, dict) or not isinstance(holder.get(key), kind):
        raise InputError(f"{quoted(key)} is missing, or is not a {'list' if kind is list else 'text'}.")
    return holder[key]


def squad_question(
    source_id: str, text: str, references: list[dict[str, Any]], extra: dict[str, Any]
) -> dict[str, Any]:
    answers = [
        {"text": one["text"], "answer_start": -1 if one.get("offset") is None else one["offset"]} for one in references
    ]
    return {**extra, "id": source_id, "question": text, "answers": answers, "is_impossible": not answers}


def write_squad(path: Path, paragraphs: Iterable[Paragraph], credit: str) -> None:
    """Write an article at a time. Version 2.0 is the one that can hold unanswerable questions."""
    with replacing(path) as partial, partial.open("w", encoding="ascii") as file:
        file.write(f'{{"version": "v2.0", "credit": {json.dumps(credit)}, "data": [')
        for number, (title, group) in enumerate(groupby(paragraphs, key=lambda paragraph: paragraph[0])):
            article = {"title": title, "paragraphs": [{"context": text, "qas": entries} for _, text, entries in group]}
            file.write(("," if number else "") + "\n" + json.dumps(article))
        file.write("\n]}\n")
