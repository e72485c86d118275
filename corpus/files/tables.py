"""Any table, in any format, as a header and numbered rows."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from corpus.files import limits
from corpus.files.cells import ABSENT, cell_text, is_blank, listed, quoted, unique_names
from corpus.files.grid import Grid, Row, row_error
from corpus.files.header import NO_COLUMN, Header, Wanted, find_header, name_key
from corpus.files.opening import read_grids
from corpus.files.tally import Tally
from engines.errors import InputError


@dataclass
class Table:
    header: list[str]
    columns: dict[str, int]  # Role to index, for the roles that were found.
    rows: Iterator[Row]  # One pass. Cells keep their types and are as many as the header.
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    skipped: Tally = field(default_factory=Tally)  # Fills as the rows are read.

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Yield each row's number and its text by role."""
        for number, cells in self.rows:
            try:
                record = {role: cell_text(cells[index]) for role, index in self.columns.items()}
            except InputError as error:
                raise row_error(number, error) from error
            yield number, record


class ColumnError(InputError):
    """The file can be read once the user says which column or sheet is which."""

    table: Table


def column_error(table: Table, message: str) -> ColumnError:
    error = ColumnError(message)
    error.table = table
    return error


def read_table(
    path: Path | str,
    names: Mapping[str, Sequence[str]],
    required: Collection[str] = (),
    chosen: Mapping[str, str] | None = None,
    sheet: str = "",
) -> Table:
    """Read the table whose header best fits `names`, a list of synonyms for each role."""
    chosen = {role: name for role, name in (chosen or {}).items() if name}
    return find_table(read_grids(Path(path)), Wanted(names, required, chosen), sheet)


def find_table(grids: list[Grid], wanted: Wanted, sheet: str = "", skipped: Tally | None = None) -> Table:
    sheets = [grid.sheet for grid in grids if grid.sheet]
    if sheet and sheets:
        grids = [grid for grid in grids if grid.sheet.casefold() == sheet.casefold()]
        if not grids:
            raise InputError(f"There is no sheet {quoted(sheet)}. The sheets are {listed(sheets)}.")
    best, *others = _headers(grids, wanted)
    header, kept = _named_columns(best)
    skipped = skipped or Tally()
    rows = _body(best, kept, skipped)
    table = Table(header, wanted.match(header), rows, best.grid.sheet, sheets, skipped)

    rivals = [one.grid.sheet for one in others if one.grid.sheet and one.matches]
    if rivals:
        found = listed([table.sheet, *rivals])
        raise column_error(table, f"Sheets {found} each hold such a table. Choose one (--sheet).")
    _check_columns(table, wanted, [name_key(cell_text(cell)) for cell in best.row.cells])
    return table


def require(table: Table, roles: Collection[str]) -> None:
    if missing := [role for role in roles if role not in table.columns]:
        raise column_error(
            table,
            f"Found no column for the {' or the '.join(missing)} among {listed(table.header)}. "
            f"Name a column {quoted(missing[0])}, or choose one (--{missing[0]}-column).",
        )


def _headers(grids: list[Grid], wanted: Wanted) -> list[Header]:
    """Return each grid's header, the most convincing first."""
    headers, faults = [], []
    for grid in grids:
        try:
            if header := find_header(grid, wanted):
                headers.append(header)
        except InputError as error:
            faults.append(error)
    headers.sort(key=lambda one: (one.matches, one.regularity), reverse=True)
    if faults and not (headers and (headers[0].matches or headers[0].regularity)):
        raise faults[0]
    if not headers:
        raise InputError("The file is empty.")
    return headers


def _named_columns(header: Header) -> tuple[list[str], list[int]]:
    """Drop the margins of a sheet: columns with neither a name nor a value."""
    cells = header.row.cells
    margins = {index for index, cell in enumerate(cells) if is_blank(cell)}
    if margins:
        for row in _body(header, list(range(len(cells))), Tally()):
            margins = {index for index in margins if is_blank(row.cells[index])}
            if not margins:
                break
    kept = [index for index in range(len(cells)) if index not in margins]
    try:
        return unique_names(cells[index] for index in kept), kept
    except InputError as error:
        raise InputError(f"In the header, {error}") from error


def _check_columns(table: Table, wanted: Wanted, keys: list[str]) -> None:
    for role, name in wanted.chosen.items():
        if name != NO_COLUMN and role not in table.columns:
            found = listed(table.header)
            raise column_error(table, f"There is no column {quoted(name)} among {found}.")
    for role, index in table.columns.items():
        name = quoted(table.header[index])
        if role not in wanted.chosen and keys.count(name_key(name)) > 1:
            raise column_error(table, f"Two columns are named {name}. Rename one, or choose the {role} column.")
        if list(table.columns.values()).count(index) > 1:
            raise column_error(table, f"Column {name} is chosen twice. Give it one meaning.")
    require(table, wanted.required)


def _body(header: Header, kept: list[int], skipped: Tally) -> Iterator[Row]:
    first, names = header.row
    width = len(names)
    gap: range = range(0)  # Empty rows count as skipped only when more rows follow them.
    for number, cells in header.grid.rows():
        limits.check_shape(number - first, width)
        if number <= first:
            continue
        if all(map(is_blank, cells)):
            gap = range(gap.start if gap else number, number + 1)
            continue
        for empty in gap:
            skipped.add("empty row", f"row {empty}")
        gap = range(0)
        if first and cells == names:
            skipped.add("repeated header", f"row {number}")
            continue
        if len(cells) != width:
            if not all(map(is_blank, cells[width:])):
                raise row_error(
                    number,
                    f"it has {len(cells)} cells, but the header has {width}. "
                    "Put quotes around a text that holds the separator.",
                )
            cells = (cells + [ABSENT] * width)[:width]
        yield Row(number, cells if len(kept) == width else [cells[index] for index in kept])
