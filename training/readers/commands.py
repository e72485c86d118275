"""What `answerlab evaluate` and `answerlab experiment` have in common for readers."""

from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from annotation.reports.formats.text import sections_text
from annotation.reports.saving import REPORT_SUFFIXES
from corpus.files.writing import check_output
from jobs.models import Job
from training.readers.arms import READINGS
from training.readers.evaluating import HELP, NO_GRADER
from training.readers.layout import as_json, laid_out, save_reader_report

EVALUATION_OPTIONS = ("readings", "limit", "keep", "spans", "reranker", "grader", "full_precision")


def add_report_arguments(parser: Any) -> None:
    parser.add_argument("--reranker", metavar="MODEL", help=HELP["reranker"])
    parser.add_argument("--grader", metavar="MODEL", help=f"{HELP['grader']} {NO_GRADER} leaves that out.")
    parser.add_argument("--output", type=Path, metavar="FILE", help=f"Save the report: {' '.join(REPORT_SUFFIXES)}")


def add_evaluation_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("for a reader")
    group.add_argument("--readings", nargs="+", choices=READINGS, help=HELP["readings"])
    group.add_argument("--limit", type=int, metavar="QUESTIONS", help=HELP["limit"])
    group.add_argument("--keep", type=int, metavar="PARAGRAPHS", help=HELP["keep"])
    group.add_argument("--spans", metavar="NAME", help=HELP["spans"])
    group.add_argument("--full-precision", action="store_const", const=True, help=HELP["full_precision"])
    add_report_arguments(group)


def check_report_file(options: Mapping[str, Any]) -> None:
    if options["output"]:
        check_output(options["output"], REPORT_SUFFIXES)


def delivered(job: Job, options: Mapping[str, Any]) -> str:
    """Save the report if asked to, and return what to print."""
    if options["output"]:
        save_reader_report(job, options["output"])
    document = laid_out(job)
    return as_json(job) if options["json"] else f"{document.subtitle}\n\n{sections_text(document.sections)}"
