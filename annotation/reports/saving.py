"""A report as a file, in the format that its name asks for."""

import json
from pathlib import Path

from annotation.models import Study
from annotation.reports.blocks import Document
from annotation.reports.formats.html import write_html
from annotation.reports.formats.latex import write_latex
from annotation.reports.formats.workbook import write_xlsx
from annotation.reports.layout import laid_out
from annotation.reports.precision import DEFAULT_WIDTH, check_width, with_width
from annotation.reports.pseudonyms import pseudonymous
from annotation.reports.raw import write_judgments
from annotation.reports.shape import Report
from annotation.reports.studies import study_report
from annotation.statistics.consensus import DAWID_SKENE
from corpus.files.writing import check_output, replacing

WRITERS = {".html": write_html, ".xlsx": write_xlsx, ".tex": write_latex}
REPORT_SUFFIXES = (*WRITERS, ".json")
STUDY_SUFFIXES = (*REPORT_SUFFIXES, ".csv")


def save_document(document: Document, path: Path) -> None:
    check_output(path, WRITERS)
    with replacing(path) as partial:
        WRITERS[path.suffix.lower()](document, partial)


def save_report(report: Report, path: Path, *, names: bool = False) -> None:
    check_output(path, REPORT_SUFFIXES)
    report = report if names else pseudonymous(report)
    if path.suffix.lower() in WRITERS:
        save_document(laid_out(report), path)
    else:
        with replacing(path) as partial:
            partial.write_text(json.dumps(report, ensure_ascii=False, allow_nan=False, indent=1) + "\n", "utf-8")


def save_study_report(
    study: Study, path: Path, *, names: bool = False, width: float = DEFAULT_WIDTH, method: str = DAWID_SKENE
) -> None:
    """A .csv file holds the judgments themselves, and the others the report."""
    check_output(path, STUDY_SUFFIXES)
    check_width(width)
    if path.suffix.lower() == ".csv":
        write_judgments(study, path, names=names)
    else:
        save_report(with_width(study_report(study, method), width), path, names=names)
