"""A first look at an uploaded file: how its columns were understood, and its first rows read that way."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from corpus.files.contents import Contents
from corpus.files.mapping import ColumnMap
from corpus.files.opening import read_grids
from corpus.files.samples import read_samples
from corpus.files.sources import read_source
from corpus.files.tables import ColumnError, Table
from engines.errors import InputError

ROWS_CHECKED = 1000
ROWS_SHOWN = 5


class Shown(NamedTuple):
    context: str = ""
    question: str = ""
    references: list[str] = []
    candidate: str = ""
    label: str = ""


@dataclass
class Preview:
    kind: str = ""
    table: Table | None = None  # None when there are no columns to choose.
    rows: list[Shown] = field(default_factory=list)
    error: str = ""

    @property
    def columns(self) -> list[str]:
        """The parts that some shown row has."""
        return [name for name in Shown._fields if any(getattr(row, name) for row in self.rows)]

    def fail(self, error: InputError) -> None:
        self.error = str(error)
        if isinstance(error, ColumnError):
            self.table = error.table


class _SeenEnough(Exception):
    pass


def preview_samples(path: Path, column_map: ColumnMap, labels: bool) -> Preview:
    preview = Preview("samples")
    try:
        samples = read_samples(path, column_map, labels)
        preview.table = samples.table
        for row in islice(samples.rows, ROWS_CHECKED):
            if len(preview.rows) < ROWS_SHOWN:
                preview.rows.append(Shown(row.context, row.question, row.references, row.candidate, row.label))
    except InputError as error:
        preview.fail(error)
    return preview


def preview_source(path: Path, column_map: ColumnMap, skip_bad_rows: bool) -> Preview:
    allowed = iter(range(ROWS_CHECKED))

    def count_row() -> None:
        if next(allowed, None) is None:
            raise _SeenEnough

    preview, contents = Preview(), Contents(skip_bad_rows, count_row)
    try:
        with suppress(_SeenEnough):
            read_source(read_grids(path), column_map, "", contents)
    except InputError as error:
        preview.fail(error)
    preview.kind, preview.table, preview.rows = contents.kind, preview.table or contents.table, _first_rows(contents)
    return preview


def _first_rows(contents: Contents) -> list[Shown]:
    texts = [passage.text for passage in contents.passages]
    questions = [
        Shown("" if one.passage is None else texts[one.passage], one.text, [text for text, _ in one.references])
        for one in contents.questions
    ]
    samples = [questions[one.question]._replace(candidate=one.candidate, label=one.label) for one in contents.samples]
    return (samples or questions or [Shown(text) for text in texts])[:ROWS_SHOWN]
