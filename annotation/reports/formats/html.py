"""The body of the report page, and the same as one file that needs nothing else."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from annotation.reports.blocks import Block, Cell, Chart, Document, Figure, Table, cell_words
from annotation.reports.formats.charts import geometry

STYLESHEETS = ("admin.css", "reports/report.css", "reports/file.css")
HALF_WIDTH_COLUMNS = 4  # Tables this narrow stand two abreast.


def body_context(document: Document) -> dict[str, Any]:
    return {
        "subtitle_text": document.subtitle,
        "sections": [
            {"title": part.title, "anchor": part.anchor, "blocks": [_drawn(block) for block in part.blocks]}
            for part in document.sections
        ],
    }


def write_html(document: Document, path: Path) -> None:
    styles = "\n".join((settings.ASSETS / "static" / name).read_text("utf-8") for name in STYLESHEETS)
    context = {"title": document.title, "styles": mark_safe(styles), **body_context(document)}
    path.write_text(render_to_string("reports/file.html", context), "utf-8")


def _drawn(block: Block) -> Any:
    if isinstance(block, Chart):
        return {"kind": block.kind, **geometry(block)}
    if isinstance(block, Table):
        return {
            "kind": block.kind,
            "table": block,
            "columns": zip(block.header, block.numeric, strict=True),
            "body": _rows(block),
            "half": len(block.header) <= HALF_WIDTH_COLUMNS and not block.prose,
        }
    return block


def _rows(table: Table) -> SafeString:
    # A template loop takes twenty times as long, which shows with thousands of pairs or disagreements.
    openings = ['<td class="al-number">' if numeric else "<td>" for numeric in table.numeric]
    rows = ("".join(f"{tag}{_cell(cell)}</td>" for tag, cell in zip(openings, row, strict=True)) for row in table.rows)
    return mark_safe("\n".join(f"<tr>{row}</tr>" for row in rows))


def _cell(cell: Cell) -> SafeString:
    if not isinstance(cell, Figure):
        return escape(cell_words(cell))
    if cell.estimate["value"] is None:
        return format_html('<span class="al-muted" title="{}">undefined</span>', cell.estimate.get("reason", ""))
    return format_html('<b>{}</b> <span class="al-muted">({})</span>', cell.point, cell.interval)
