"""The report as a LaTeX document whose tables can be pasted into a paper."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from django.utils.text import slugify

from annotation.reports.blocks import Cell, Document, Figure, Paragraph, Table, cell_words

PREAMBLE = r"""% A pasted table needs \usepackage{booktabs}, and a long one \usepackage{array,longtable} too.
\documentclass{article}
\usepackage{iftex}
\ifPDFTeX \usepackage[T1]{fontenc} \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{} \else \usepackage{fontspec} \fi
\usepackage[a4paper,margin=2cm]{geometry}
\usepackage{array,booktabs,float,longtable}
\floatplacement{table}{H}
\setlength{\belowcaptionskip}{1ex}
\setlength{\LTcapwidth}{\textwidth}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}"""
OTHER_SCRIPTS = r"% pdflatex prints a sign that it lacks as its code. To see it, use lualatex and \setmainfont."
ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        # At the start of a row, \\ and the rules would take these as their own arguments.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)
LIGATURE = re.compile(r"([-,'])(?=\1)")
MINUS = re.compile(r"(?<![^ (])-(?=\d)")
FLOAT_ROWS = 30  # Longer tables break across pages.
LINE_LETTERS = 80  # What the 12 cm of a plain article hold. A wider table stacks its headings and intervals.


def escape(text: str) -> str:
    """Return LaTeX that prints the text, on one line."""
    line = " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())
    return LIGATURE.sub(r"\1{}", line.translate(ESCAPES))


def write_latex(document: Document, path: Path) -> None:
    parts = [r"\begin{document}", rf"{{\LARGE {escape(document.title)}\par}}", escape(document.subtitle)]
    labels: set[str] = set()
    for section in document.sections:
        parts.append(rf"\section*{{{escape(section.title)}}}")
        for block in section.blocks:
            if isinstance(block, Table):
                parts.append(_table(block, _new_label(block, labels)))
            elif isinstance(block, Paragraph) and block.tone == "heading":
                parts.append(rf"\subsubsection*{{{escape(block.text)}}}")
            elif isinstance(block, Paragraph):
                parts += filter(None, map(escape, block.text.splitlines()))
    body = "\n\n".join([*parts, "\\end{document}\n"])
    path.write_text("\n".join([PREAMBLE, *_stand_ins(body), body]), "utf-8")


def _stand_ins(body: str) -> Iterator[str]:
    """One Greek letter in an answer would otherwise stop pdflatex."""
    if signs := sorted(sign for sign in set(body) if not sign.isascii() and sign not in "“”–"):
        yield from (OTHER_SCRIPTS, r"\ifPDFTeX")
        for sign in signs:
            declared = rf"\DeclareUnicodeCharacter{{{ord(sign):04X}}}{{{{[U+{ord(sign):04X}]}}}}"
            yield rf"\ifcsname u8:\detokenize{{{sign}}}\endcsname \else {declared} \fi"
        yield r"\fi"


def _new_label(table: Table, taken: set[str]) -> str:
    stem = f"tab:{slugify(table.caption.replace('_', ' '))}"
    label = next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)
    taken.add(label)
    return label


def _table(table: Table, label: str) -> str:
    widths = [max(len(cell_words(cell)) for cell in column) for column in zip(table.header, *table.rows, strict=True)]
    stacked = not table.prose and sum(widths) + 3 * len(widths) > LINE_LETTERS
    sides = ["r" if right else "l" for right in table.numeric]
    header = [_stack(name, side) if stacked else escape(name) for name, side in zip(table.header, sides, strict=True)]
    top = [r"\toprule", " & ".join(header) + r" \\", r"\midrule"]
    rows = [" & ".join(_cell(cell, wraps=table.prose, stacked=stacked) for cell in row) + r" \\" for row in table.rows]
    caption = rf"\caption{{{escape(f'{table.caption}. {table.footnote}')}}}\label{{{label}}}"
    columns = _wrapped_columns(table) if table.prose else "".join(sides)
    size = r"\footnotesize\setlength{\tabcolsep}{3pt}" if stacked else r"\small"
    if table.prose:
        size, rows = r"\scriptsize\setlength{\tabcolsep}{3pt}", [rf"{row} \addlinespace" for row in rows]
    if table.prose or len(rows) > FLOAT_ROWS:
        opening = ["{" + size, rf"\begin{{longtable}}{{{columns}}}", rf"{caption} \\", *top, r"\endfirsthead"]
        return "\n".join([*opening, *top, r"\endhead", *rows, r"\bottomrule", r"\end{longtable}}"])
    opening = [r"\begin{table}", caption, r"\centering" + size, rf"\begin{{tabular}}{{{columns}}}"]
    return "\n".join([*opening, *top, *rows, r"\bottomrule", r"\end{tabular}", r"\end{table}"])


def _stack(heading: str, side: str) -> str:
    first, _, last = heading.rpartition(" ")
    return _two_lines(escape(first), escape(last), "b", side) if first else escape(heading)


def _two_lines(first: str, second: str, anchor: str, side: str) -> str:
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{first}\\{second}\end{{tabular}}"


def _cell(cell: Cell, *, wraps: bool, stacked: bool) -> str:
    if isinstance(cell, str):
        return r"\newline ".join(filter(None, map(escape, cell.splitlines()))) if wraps else escape(cell)
    if stacked and isinstance(cell, Figure) and cell.interval:
        return _two_lines(_number(cell.point), _number(f"({cell.interval})"), "t", "r")
    return _number(cell_words(cell))


def _number(text: str) -> str:
    return MINUS.sub("$-$", escape(text))


def _wrapped_columns(table: Table) -> str:
    """Share the line among the columns, by the root of their longest text so that short ones stay legible."""
    columns = zip(table.header, *table.rows, strict=True)
    sizes = [min(max(16, *(len(cell_words(cell)) for cell in column)), 70) ** 0.5 for column in columns]
    widths = (rf"\dimexpr{size / sum(sizes) - 0.0005:.3f}\linewidth-2\tabcolsep" for size in sizes)
    return "".join(rf">{{\raggedright\arraybackslash\hspace{{0pt}}}}p{{{width}}}" for width in widths)
