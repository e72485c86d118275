"""What every file format is read into: numbered rows of cells, the header not yet found."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engines.errors import InputError


class Row(NamedTuple):
    number: int  # As a spreadsheet shows it; the line in JSON Lines; the position in a list.
    cells: list[Any]


@dataclass
class Grid:
    """One way to see a file: a sheet of a workbook, or a text split at one separator."""

    rows: Callable[[], Iterator[Row]]
    sheet: str = ""
    names: list[str] | None = None  # Set by formats that name their own columns.
    about: dict[str, Any] = field(default_factory=dict)  # JSON keys beside the list of rows.


def row_error(number: int, cause: object) -> InputError:
    return InputError(f"Row {number}: {cause}")
