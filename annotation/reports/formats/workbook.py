"""The report as a workbook: numbers as numbers, and one sheet for each kind of table."""

from pathlib import Path
from typing import Any, NamedTuple

from annotation.reports.blocks import Cell, Document, Figure, Paragraph, Share, Table
from corpus.files.cells import unique_names
from corpus.files.writing import EXCEL_CELL_LENGTH, write_workbook

PERCENT, DECIMAL = "0.0%", "0.000"
WIDEST_TEXT, WIDEST_NOTE = 50, 120


class Value(NamedTuple):
    content: Any
    shown_as: str = ""


Record = dict[str, Value]


def write_xlsx(document: Document, path: Path) -> None:
    """The notes come first, because they hold the warnings."""
    notes = [(document.title, document.subtitle)]
    tables: dict[str, list[Record]] = {}
    for section in document.sections:
        for block in section.blocks:
            if isinstance(block, Table):
                tables.setdefault(block.title, []).extend(_records(block))
                notes += [(block.caption, block.footnote)] * bool(block.footnote)
            elif isinstance(block, Paragraph):
                notes.append((section.title, block.text))
    tables = {"Notes": [{"About": Value(about), "Text": Value(text)} for about, text in notes], **tables}

    sheets, styles = {}, {}
    for title, records in tables.items():
        header = list(dict.fromkeys(name for record in records for name in record))
        rows = [[record.get(name, Value(None)) for name in header] for record in records]
        sheets[title] = header, [[_fitted(value.content) for value in row] for row in rows]
        widest = WIDEST_NOTE if title == "Notes" else WIDEST_TEXT
        styles[title] = [_style(name, values, widest) for name, *values in zip(header, *rows, strict=True)]
    write_workbook(path, sheets, styles)


def _records(table: Table) -> list[Record]:
    names = unique_names([*table.scope, *table.header])
    records = []
    for row in table.rows:
        record: Record = {}
        for name, cell in zip(names, [*table.scope.values(), *row], strict=True):
            record |= _values(name, cell)
        records.append(record)
    return records


def _values(name: str, cell: Cell) -> Record:
    if isinstance(cell, Figure):
        value, shown_as = cell.estimate["value"], PERCENT if cell.percent else DECIMAL
        return {
            name: Value("undefined" if value is None else value, shown_as),
            f"{name}, low": Value(cell.estimate["low"], shown_as),
            f"{name}, high": Value(cell.estimate["high"], shown_as),
        }
    if isinstance(cell, Share):
        return {name: Value(cell.value, PERCENT)}
    return {name: Value(cell, DECIMAL if isinstance(cell, float) else "")}


def _style(name: str, values: list[Value], widest: int) -> tuple[int, dict[str, Any]]:
    longest = max((len(value.content) for value in values if isinstance(value.content, str)), default=0)
    style: dict[str, Any] = {"text_wrap": True, "align": "left", "valign": "top"}
    if formats := {value.shown_as for value in values} - {""}:
        style["num_format"] = PERCENT if formats == {PERCENT} else DECIMAL
    return max(len(name), min(longest, widest)) + 3, style


def _fitted(cell: Any) -> Any:
    too_long = isinstance(cell, str) and len(cell) > EXCEL_CELL_LENGTH
    return cell[: EXCEL_CELL_LENGTH - 1] + "…" if too_long else cell
