"""A table's rows as samples: which column is which, and what each row says."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus.files.cells import ABSENT, cell_text, listed, plain
from corpus.files.grid import Grid, Row, row_error
from corpus.files.header import Wanted, name_key
from corpus.files.labels import label_reader
from corpus.files.mapping import ColumnMap
from corpus.files.opening import read_grids
from corpus.files.references import split_references
from corpus.files.tables import Table, column_error, find_table
from corpus.files.tally import Tally
from engines.errors import InputError


def _names(text: str) -> list[str]:
    return text.split(", ")


REFERENCE = _names(
    "reference, references, reference answer, reference answers, ref, ref answer, gold, "
    "gold answer, gold answers, golden answer, correct answer, expected answer, expected, "
    "ground truth, answer key, teacher answer, desired answer, ideal answer, solution"
)
CANDIDATE = _names(
    "candidate, candidate answer, student answer, student's answer, students answer, "
    "student response, pupil answer, learner answer, user answer, given answer, provided answer, "
    "response, prediction, predicted answer, generated answer"
)
# These name the reference unless a clearer column does; then they name the candidate.
EITHER = ["model answer", "answers", "answer"]
NAMES = {
    "context": ["passage", "paragraph", "article", "context text", "passage text"],
    "question": ["question text", "prompt", "query"],
    "reference": [
        *(name + number for name in (*REFERENCE, "model answer") for number in ("", " 1")),
        *("sentence1", "#1 string", "text1", *EITHER),
    ],
    "candidate": [*CANDIDATE, "sentence2", "#2 string", "text2", *EITHER],
    "label": _names("gold label, is correct, correct, quality, verdict, judgment, mark, marks, grade, score, points"),
    "split": [],
}
SPLITS = {"train": "train", "dev": "validation", "val": "validation", "test": "test"}
TEXT_ROLES = ("context", "question", "candidate", "label", "split")
DIGITS = "0123456789"


@dataclass(slots=True)
class SampleRow:
    number: int
    context: str
    question: str
    references: list[str]
    candidate: str
    label: str
    split: str
    extra: dict[str, Any]
    cells: list[Any]
    offsets: list[int | None]  # Where the source says that each reference starts.


class SampleTable:
    def __init__(self, table: Table, column_map: ColumnMap, labels: bool = True) -> None:
        if not labels:
            table.columns.pop("label", None)
        self.table = table
        self.header = table.header
        self.reference_columns = _reference_columns(table)
        self._separator = column_map.separator
        self._read_label = label_reader(column_map)
        used = {*table.columns.values(), *self.reference_columns}
        self.other_columns = {name: at for at, name in enumerate(table.header) if at not in used}
        _refuse_rivals(table, column_map, self.other_columns)

    @property
    def understood(self) -> dict[str, str]:
        """The name of the column that was taken for each role."""
        names = {role: self.header[at] for role, at in self.table.columns.items()}
        if self.reference_columns:
            names["reference"] = ", ".join(self.header[at] for at in self.reference_columns)
        return names

    def keep_as_extra(self, role: str) -> None:
        if (at := self.table.columns.pop(role, None)) is not None:
            self.other_columns[self.header[at]] = at

    @property
    def rows(self) -> Iterator[SampleRow]:
        """One pass over the rows. The first bad one stops it."""
        for row in self.table.rows:
            try:
                sample = self.read(row)
            except InputError as error:
                raise row_error(row.number, error) from error
            yield sample

    def read(self, row: Row) -> SampleRow:
        cells, columns = row.cells, self.table.columns
        if "candidate" in columns and cells[columns["candidate"]] is ABSENT:
            raise InputError("it ends before the candidate's column. Put quotes around a text that holds a line break.")
        context, question, candidate, label, split = [
            cell_text(cells[columns[role]]) if role in columns else "" for role in TEXT_ROLES
        ]
        references = dict.fromkeys(
            reference
            for index in self.reference_columns
            for reference in split_references(cells[index], self._separator)
        )
        if "candidate" not in columns and self.reference_columns and _is_empty_list(cells[self.reference_columns[0]]):
            references = {}  # An unanswerable question.
        elif self.reference_columns and not references:
            raise InputError("the reference is blank.")
        extra = {name: value for name, at in self.other_columns.items() if (value := extra_value(cells[at])) != ""}
        side = split_name(split)
        if split and not side:
            extra[self.header[columns["split"]]] = split
        return SampleRow(
            number=row.number,
            context=context,
            question=question,
            references=[text for text, _ in references],
            candidate=candidate,
            label=self._read_label(label),
            split=side,
            extra=extra,
            cells=cells,
            offsets=[offset for _, offset in references],
        )


def read_samples(path: Path | str, column_map: ColumnMap | None = None, labels: bool = True) -> SampleTable:
    """Read a table of references and candidates. Without `labels`, marks stay extra columns."""
    return sample_table(read_grids(Path(path)), column_map or ColumnMap(), labels=labels)


def sample_table(
    grids: list[Grid],
    column_map: ColumnMap,
    required: Collection[str] = ("reference", "candidate"),
    labels: bool = True,
    skipped: Tally | None = None,
) -> SampleTable:
    names = {role: synonyms for role, synonyms in NAMES.items() if labels or role != "label"}
    table = find_table(grids, Wanted(names, required, column_map.chosen), column_map.sheet, skipped)
    return SampleTable(table, column_map, labels)


def split_name(text: str) -> str:
    """Return the side that "dev", "Training" or "test_unseen" stands for, or else nothing."""
    found = re.match("|".join(SPLITS), text.lower()) if text else None
    return SPLITS[found[0]] if found else ""


def extra_value(cell: Any) -> Any:
    """Single values are kept as text, so that every format gives the same dataset."""
    text = cell_text(cell)
    return plain(cell) if isinstance(cell, list | dict) else text


def _is_empty_list(cell: Any) -> bool:
    return not split_references(cell) if isinstance(cell, list | dict) else cell_text(cell) == "[]"


def _reference_columns(table: Table) -> list[int]:
    """Return the reference's column and its numbered fellows: "reference 2", "reference 3"."""
    first = table.columns.get("reference")
    if first is None:
        return []
    keys = [name_key(name) for name in table.header]
    stems = [key.rstrip(DIGITS) for key in keys]
    stem = stems[first]
    if not stem or [stems[index] for index in table.columns.values()].count(stem) > 1:
        return [first]  # As with "sentence1" and "sentence2".
    fellows = [at for at, key in enumerate(keys) if stems[at] == stem != key and at != first]
    return [first, *sorted(fellows, key=lambda at: (len(keys[at]), keys[at]))]


def _refuse_rivals(table: Table, column_map: ColumnMap, unused: Collection[str]) -> None:
    """Between "response" and "student answer", only the user knows which is meant."""
    for role, synonyms in (("reference", REFERENCE), ("candidate", CANDIDATE)):
        if role in table.columns and role not in column_map.chosen:
            name = table.header[table.columns[role]]
            rivals = [other for other in unused if name_key(other) in map(name_key, synonyms)]
            if rivals and name_key(name) != role:
                raise column_error(
                    table,
                    f"Columns {listed([name, *rivals])} could each be the {role}. Choose one (--{role}-column).",
                )
