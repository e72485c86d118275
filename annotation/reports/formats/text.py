"""The report in a terminal."""

import textwrap

from annotation.reports.blocks import Paragraph, Section, Table, cell_words
from annotation.reports.layout import laid_out
from annotation.reports.shape import Report

LISTED = 15
WIDTH = 100


def as_text(report: Report) -> str:
    sections = laid_out(report, LISTED).sections
    return sections_text([section for section in sections if section.anchor not in ("disagreements", "rubric")])


def sections_text(sections: list[Section]) -> str:
    parts = []
    for section in sections:
        parts.append(f"== {_line(section.title)}")
        for block in section.blocks:
            if isinstance(block, Table):
                parts.append(_table(block))
            elif isinstance(block, Paragraph):
                parts.append(textwrap.fill(_line(block.text), WIDTH))
    return "\n\n".join(parts)


def _line(text: str) -> str:
    """A user's text must not send escape codes to the terminal."""
    return "".join(sign if sign.isprintable() else " " for sign in text)


def _table(table: Table) -> str:
    rows = [list(map(_line, table.header)), *([_line(cell_words(cell)) for cell in row] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    styles = list(zip(widths, table.numeric, strict=True))
    lines = [
        "  ".join(text.rjust(w) if right else text.ljust(w) for text, (w, right) in zip(row, styles, strict=True))
        for row in rows
    ]
    return "\n".join(
        [table.title, *(f"  {line.rstrip()}" for line in lines), *textwrap.wrap(_line(table.footnote), WIDTH)]
    )
