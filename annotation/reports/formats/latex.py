"""The report as a LaTeX document whose tables can be pasted into a paper."""

import re
from pathlib import Path

from annotation.reports.blocks import Document, Paragraph, Table, cell_words

PREAMBLE = r"""% The tables need booktabs, and the long ones longtable. Use lualatex for text beyond the Latin alphabet.
\documentclass{article}
\usepackage{iftex}
\ifPDFTeX \usepackage[T1]{fontenc} \else \usepackage{fontspec} \fi
\usepackage[margin=2cm,landscape]{geometry}
\usepackage{array,booktabs,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\begin{document}"""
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
FLOAT_ROWS = 20  # Longer tables break across pages.


def escape(text: str) -> str:
    """Return LaTeX that prints the text, on one line."""
    line = " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())
    return LIGATURE.sub(r"\1{}", line.translate(ESCAPES))


def write_latex(document: Document, path: Path) -> None:
    parts = [PREAMBLE, rf"{{\LARGE {escape(document.title)}\par}}", escape(document.subtitle)]
    for section in document.sections:
        parts.append(rf"\section*{{{escape(section.title)}}}")
        for block in section.blocks:
            if isinstance(block, Table):
                parts.append(_table(block))
            elif isinstance(block, Paragraph):
                parts += filter(None, map(escape, block.text.splitlines()))
    path.write_text("\n\n".join([*parts, "\\end{document}\n"]), "utf-8")


def _table(table: Table) -> str:
    header = " & ".join(map(escape, table.header))
    top = [r"\toprule", rf"{header} \\", r"\midrule"]
    rows = [" & ".join(_cell(cell_words(cell), table.prose) for cell in row) + r" \\" for row in table.rows]
    caption = rf"\caption{{{escape(f'{table.caption}. {table.footnote}')}}}"
    columns = _wrapped_columns(table) if table.prose else "".join("r" if right else "l" for right in table.numeric)
    if table.prose or len(rows) > FLOAT_ROWS:
        opening = [r"{\small", rf"\begin{{longtable}}{{{columns}}}", rf"{caption} \\", *top, r"\endfirsthead"]
        return "\n".join([*opening, *top, r"\endhead", *rows, r"\bottomrule", r"\end{longtable}}"])
    opening = [r"\begin{table}[!htbp]", r"\centering\small", caption, rf"\begin{{tabular}}{{{columns}}}"]
    return "\n".join([*opening, *top, *rows, r"\bottomrule", r"\end{tabular}", r"\end{table}"])


def _cell(text: str, wraps: bool) -> str:
    return r"\newline ".join(filter(None, map(escape, text.splitlines()))) if wraps else escape(text)


def _wrapped_columns(table: Table) -> str:
    """Share the line among the columns, by the root of their longest text so that short ones stay legible."""
    columns = zip(table.header, *table.rows, strict=True)
    sizes = [min(max(12, *(len(cell_words(cell)) for cell in column)), 100) ** 0.5 for column in columns]
    widths = (rf"\dimexpr{size / sum(sizes):.3f}\linewidth-2\tabcolsep" for size in sizes)
    return "".join(rf">{{\raggedright\arraybackslash}}p{{{width}}}" for width in widths)
