"""All that a source holds, gathered in memory so that nothing is stored until every row is good."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corpus.files.references import locate
from corpus.files.tables import Table
from corpus.files.tally import Tally
from engines.errors import InputError

Reference = tuple[str, int | None]


class NewPassage(NamedTuple):
    title: str
    text: str
    links: tuple[str, ...] = ()


class NewQuestion(NamedTuple):
    passage: int | None  # Its position in `Contents.passages`.
    text: str
    references: tuple[Reference, ...]
    source_id: str
    extra: dict[str, Any]


class NewSample(NamedTuple):
    question: int  # Its position in `Contents.questions`.
    candidate: str
    label: str
    split: str
    extra: dict[str, Any]
    method: str = ""
    score: float | None = None


@dataclass
class Contents:
    skip_bad_rows: bool = False
    on_row: Callable[[], None] = lambda: None

    kind: str = ""
    credit: str = ""
    table: Table | None = None  # Where the columns can be chosen.
    columns: dict[str, str] = field(default_factory=dict)
    passages: dict[NewPassage, int] = field(default_factory=dict)
    questions: list[NewQuestion] = field(default_factory=list)
    samples: list[NewSample] = field(default_factory=list)
    skipped: Tally = field(default_factory=Tally)
    repaired: Tally = field(default_factory=Tally)
    notes: list[str] = field(default_factory=list)
    _positions: dict[tuple[Any, ...], int] = field(default_factory=dict)

    def add_passage(self, title: str, text: str, links: tuple[str, ...] = ()) -> int | None:
        return self.passages.setdefault(NewPassage(title, text, links), len(self.passages)) if text else None

    def add_question(self, question: NewQuestion) -> tuple[int, bool]:
        """Return its position, and whether it is new."""
        key = (*question[:-1], repr(question.extra))
        position = self._positions.setdefault(key, len(self.questions))
        if is_new := position == len(self.questions):
            self.questions.append(question)
        return position, is_new

    def place_references(self, context: str, references: Iterable[Reference], place: str) -> tuple[Reference, ...]:
        """Give each reference its true offset. SQuAD writes -1 for one that is not in the passage."""
        placed = []
        for text, claimed in references:
            offset = locate(context, text, claimed) if claimed is None or claimed >= 0 else None
            if claimed is not None and claimed >= 0 and offset != claimed:
                if offset is None:
                    raise InputError(f"its answer is said to start at {claimed}, but is not in the passage.")
                self.repaired.add("answer offset moved to where the answer is", place)
            placed.append((text, offset))
        return tuple(dict.fromkeys(placed))

    def reject(self, place: str, error: InputError) -> None:
        if not self.skip_bad_rows:
            raise InputError(f"{place[:1].upper()}{place[1:]}: {error}") from error
        self.skipped.add("bad row", f"{place}: {error}")
