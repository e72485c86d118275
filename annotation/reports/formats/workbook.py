"""The report as a workbook: numbers as numbers, and one sheet for each kind of table."""

from pathlib import Path
from typing import Any

from annotation.reports.blocks import Document, Figure, Paragraph, Share, Table
from corpus.files.cells import unique_names
from corpus.files.writing import EXCEL_CELL_LENGTH, write_workbook


def write_xlsx(document: Document, path: Path) -> None:
    sheets: dict[str, list[dict[str, Any]]] = {}
    notes = [{"About": document.title, "Text": document.subtitle}]
    for section in document.sections:
        for block in section.blocks:
            if isinstance(block, Table):
                sheets.setdefault(block.title, []).extend(_records(block))
                notes += [{"About": block.caption, "Text": block.footnote}] * bool(block.footnote)
            elif isinstance(block, Paragraph):
                notes.append({"About": section.title, "Text": block.text})
    write_workbook(path, {title: _sheet(records) for title, records in {**sheets, "Notes": notes}.items()})


def _records(table: Table) -> list[dict[str, Any]]:
    names = unique_names([*table.scope, *table.header])
    records = []
    for row in table.rows:
        record: dict[str, Any] = {}
        for name, cell in zip(names, [*table.scope.values(), *row], strict=True):
            if isinstance(cell, Figure):
                value, low, high = cell.estimate["value"], cell.estimate["low"], cell.estimate["high"]
                record |= {name: "undefined" if value is None else value, f"{name}, low": low, f"{name}, high": high}
            else:
                record[name] = cell.value if isinstance(cell, Share) else cell
        records.append(record)
    return records


def _sheet(records: list[dict[str, Any]]) -> tuple[list[str], list[list[Any]]]:
    header = list(dict.fromkeys(name for record in records for name in record))
    return header, [[_fitted(record.get(name)) for name in header] for record in records]


def _fitted(cell: Any) -> Any:
    too_long = isinstance(cell, str) and len(cell) > EXCEL_CELL_LENGTH
    return cell[: EXCEL_CELL_LENGTH - 1] + "…" if too_long else cell
