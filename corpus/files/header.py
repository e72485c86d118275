"""Finding a table's header, and the columns that a caller asks for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from corpus.files import limits
from corpus.files.cells import is_blank, unique_names
from corpus.files.grid import Grid, Row
from engines.errors import InputError

NO_COLUMN = "-"
ROWS_SEARCHED = 50
PUNCTUATION = re.compile(r"[\W_]+")


def name_key(name: str) -> str:
    """Make "Student_Answer " and "student answer" the same name."""
    return PUNCTUATION.sub("", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class Wanted:
    names: Mapping[str, Sequence[str]]  # Each role's synonyms, best first.
    required: Collection[str]
    chosen: Mapping[str, str]  # The user's own word for a role, which replaces the synonyms.

    def match(self, header: Sequence[str]) -> dict[str, int]:
        """Give each role the best column still free; the user's choices go first."""
        free = {name_key(name): index for index, name in reversed(list(enumerate(header)))}
        columns = {}
        for role, name in self.chosen.items():
            index = header.index(name) if name in header else free.get(name_key(name))
            if name != NO_COLUMN and index is not None:
                columns[role] = index
        free = {key: index for key, index in free.items() if index not in columns.values()}
        for role, synonyms in self.names.items():
            key = next((key for key in map(name_key, (role, *synonyms)) if key in free), None)
            if key is not None and role not in self.chosen:
                columns[role] = free.pop(key)
        return columns


@dataclass
class Header:
    grid: Grid
    row: Row
    matches: int  # How many roles it names; 0 when only its place suggests that it is a header.
    regularity: float  # The share of rows near it that split into as many cells.


def find_header(grid: Grid, wanted: Wanted) -> Header | None:
    if grid.names is not None:
        return Header(grid, Row(0, grid.names), 0, 1) if grid.names else None
    top = _top_rows(grid)
    if not top:
        return None
    matches = [_count_matches(row.cells, wanted) for row in top]
    if best := max(matches):
        row = top[matches.index(best)]
    else:  # Titles and notes are narrower than the table below them.
        extents = Counter(_extent(row.cells) for row in top)
        usual = max(extents, key=lambda extent: (extents[extent], extent))
        row = next(row for row in top if _extent(row.cells) >= usual)
    alike = sum(len(other.cells) == len(row.cells) > 1 for other in top)
    return Header(grid, row, best, alike / len(top))


def _top_rows(grid: Grid) -> list[Row]:
    rows: list[Row] = []
    try:
        for row in islice(grid.rows(), limits.MAX_ROWS):
            limits.check_shape(0, len(row.cells))
            if not all(map(is_blank, row.cells)):
                rows.append(row)
            if len(rows) == ROWS_SEARCHED:
                break
    except InputError:
        # A wrong separator often fails to parse. A real fault is met again when rows are read.
        if not rows:
            raise
    return rows


def _count_matches(cells: list[Any], wanted: Wanted) -> int:
    with suppress(InputError):
        columns = wanted.match(unique_names(cells))
        # One known word alone may well be an answer, such as "correct".
        if columns.keys() >= set(wanted.required) and (wanted.required or len(columns) > 1):
            return len(columns)
    return 0


def _extent(cells: list[Any]) -> int:
    return max(index for index, cell in enumerate(cells, 1) if not is_blank(cell))
