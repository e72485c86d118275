"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from corpus.files import limits
from corpus.files.grid import Grid, Row
from engines.errors import InputError

FILLED_CELL = re.compile(rb"""[<:]c [^<>]*?\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>]*+(?<!/)>""")
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def workbook_grids(data: bytes) -> list[Grid]:
    try:
        _check_extent(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=True)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        return [Grid(partial(_rows, sheet, _merged(sheet)), sheet=sheet.name) for sheet in sheets]
    except (CalamineError, KeyError, *ZIP_FAULTS) as error:
        raise InputError("The file is not an .xlsx workbook, or is damaged. Save it again as .xlsx or CSV.") from error


def _check_extent(data: bytes) -> None:
    """Calamine allocates a sheet's whole rectangle, so one far cell could take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        archive.getinfo("xl/workbook.xml")
        limits.check_size(sum(part.file_size for part in archive.infolist()))
        cells = 0
        for part in archive.infolist():
            rows, letters = 0, set()
            for cell in FILLED_CELL.finditer(archive.read(part)):
                letters.add(cell[1])
                rows = max(rows, int(cell[2]))
            columns = max(map(_column_number, letters), default=0)
            limits.check_shape(rows, columns)
            cells += rows * columns
        limits.check_shape(-(-cells // limits.MAX_COLUMNS), limits.MAX_COLUMNS)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _merged(sheet: CalamineSheet) -> dict[int, list[tuple[int, int]]]:
    """Map a row to the (column, last row) of each merged cell that starts in it."""
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        starts.setdefault(top, []).append((left, bottom))
    return starts


def _rows(sheet: CalamineSheet, merged: dict[int, list[tuple[int, int]]]) -> Iterator[Row]:
    # A question merged down beside its answers belongs to each of those rows.
    running: dict[int, tuple[int, Any]] = {}
    grid: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for index, found in enumerate(grid):
        cells = [_value(cell) for cell in found]
        for column, bottom in merged.get(index, ()):
            if column < len(cells):
                running[column] = bottom, cells[column]
        for column, (bottom, value) in running.items():
            if index <= bottom:
                cells[column] = value
        yield Row(index + 1, cells)


def _value(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    return cell.value if isinstance(cell, CellError) else cell
