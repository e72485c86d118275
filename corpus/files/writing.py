"""Writing tables. Users' text stays text, and a file appears whole or not at all."""

import csv
import json
import math
import secrets
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from corpus.files.cells import cell_text, guard, plain, quoted, unique_names
from engines.errors import InputError

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet")
EXCEL_ROWS, EXCEL_CELL_LENGTH = 1_048_576, 32_767

Rows = Iterable[Sequence[Any]]
Styles = Sequence[tuple[int, dict[str, Any]]]  # each column's width and XlsxWriter format


def check_output(path: Path | str, suffixes: Collection[str] = TABLE_SUFFIXES) -> None:
    path = Path(path)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {path.name}: end its name with {', '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to fill, which takes the place of `path` only if the block succeeds."""
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        partial.touch(mode=path.stat().st_mode if path.exists() else 0o666)
        yield partial
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        partial.unlink(missing_ok=True)


def write_table(path: Path | str, header: Sequence[str], rows: Rows) -> None:
    path = Path(path)
    check_output(path)
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        write_workbook(path, {"Sheet1": (header, rows)})
        return
    with replacing(path) as partial:
        if suffix == ".jsonl":
            _write_lines(partial, unique_names(header), rows)
        elif suffix == ".parquet":
            _write_parquet(partial, unique_names(header), rows)
        else:
            _write_delimited(partial, header, rows, "\t" if suffix == ".tsv" else ",")


def write_workbook(
    path: Path | str, sheets: Mapping[str, tuple[Sequence[str], Rows]], styles: Mapping[str, Styles] | None = None
) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with replacing(Path(path)) as partial:
        try:
            with Workbook(partial, {"constant_memory": True}) as book:
                bold = book.add_format({"bold": True})
                for name, (header, rows) in sheets.items():
                    sheet = book.add_worksheet(name)
                    sheet.freeze_panes(1, 0)
                    sheet.set_row(0, None, bold)
                    sheet.set_column(0, max(len(header) - 1, 0), 24)
                    columns = (styles or {}).get(name, ())
                    for column, (width, style) in enumerate(columns):
                        sheet.set_column(column, column, width, book.add_format(style))
                    _write_sheet_row(sheet, 0, header, header)
                    for index, cells in enumerate(rows, 1):
                        if columns:
                            sheet.set_row(index, _height(cells, columns))
                        _write_sheet_row(sheet, index, header, cells)
        except FileCreateError as error:
            raise error.args[0] from error


def _height(cells: Sequence[Any], columns: Styles) -> int:
    """LibreOffice does not fit a row to its wrapped text on opening. Excel's limit is 409 points."""
    texts = ((cell, width) for cell, (width, _) in zip(cells, columns, strict=True) if isinstance(cell, str))
    lines = (sum(len(line) // width + 1 for line in text.splitlines()) for text, width in texts)
    return min(15 * max([1, *lines]), 409)


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float) and math.isfinite(cell) and not cell.is_integer():
        return repr(float(cell))
    return cell_text(cell)


def _write_delimited(path: Path, header: Sequence[str], rows: Rows, separator: str) -> None:
    # Excel reads UTF-8 only behind a byte-order mark.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file, delimiter=separator).writerow(map(guard, header))
        # csv.writer looks at every character, and takes nearly twice as long over rows with contexts.
        file.writelines(separator.join(map(_field, cells)) + "\r\n" for cells in rows)


def _field(cell: Any) -> str:
    if type(cell) is not str:
        if _is_number(cell):
            return repr(cell)
        cell = _text(cell)
    # Every text is quoted, as a spreadsheet that splits at ";" would otherwise start a new
    # cell, and so perhaps a formula, in the middle of one.
    return '"' + guard(cell).replace('"', '""') + '"'


def _is_number(cell: Any) -> bool:
    return type(cell) is int or (type(cell) is float and math.isfinite(cell))


def _write_lines(path: Path, names: list[str], rows: Rows) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        for cells in rows:
            values = (cell if isinstance(cell, str) else plain(cell) for cell in cells)
            file.write(encode(dict(zip(names, values, strict=True))) + "\n")


def _write_parquet(path: Path, names: list[str], rows: Rows) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def array(cells: Sequence[Any]) -> Any:
        kinds = {type(cell) for cell in cells if cell is not None}
        if kinds == {bool} or (kinds and kinds <= {int, float}):
            try:
                return pa.array(cells)
            except OverflowError, pa.ArrowInvalid:
                pass  # A number beyond 64 bits survives as text.
        return pa.array([None if cell is None else _text(cell) for cell in cells], pa.string())

    columns = list(zip(*rows, strict=True)) or [()] * len(names)
    pq.write_table(pa.table([array(cells) for cells in columns], names=names), path)


def _write_sheet_row(sheet: Any, index: int, header: Sequence[str], cells: Sequence[Any]) -> None:
    if index >= EXCEL_ROWS:
        raise InputError(f"An Excel sheet holds {EXCEL_ROWS:,} rows at most. Write .csv instead.")
    for column, cell in enumerate(cells):
        if isinstance(cell, bool):
            sheet.write_boolean(index, column, cell)
        elif isinstance(cell, int | float) and abs(cell) < 1e15:  # Excel keeps 15 digits.
            sheet.write_number(index, column, cell)
        elif text := _text(cell):
            if text.startswith("<r>") and text.endswith("</r>"):
                text += " "  # XlsxWriter would copy it into the file as markup.
            if len(text) > EXCEL_CELL_LENGTH:
                raise InputError(
                    f"Row {index + 1}: {quoted(header[column])} is longer than the "
                    f"{EXCEL_CELL_LENGTH:,} characters of an Excel cell. Write .csv instead."
                )
            sheet.write_string(index, column, text)
