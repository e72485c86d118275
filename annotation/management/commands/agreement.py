import json
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotation.reports.columns import Columns, add_column_arguments
from annotation.reports.elsewhere import agreement_data, read_evidence, write_consensus
from annotation.reports.formats.text import as_text
from annotation.reports.options import add_report_arguments
from annotation.reports.precision import check_width, with_width
from annotation.reports.saving import REPORT_SUFFIXES, save_report
from corpus.files.writing import check_output
from engines.errors import InputError
from jobs.commands import Command as Base


class Command(Base):
    help = "Agreement and consensus for labels made elsewhere: one verdict a row, or one column a validator."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a table of item, validator and label")
        parser.add_argument("--json", action="store_true", help="print the results as JSON")
        parser.add_argument("--output", type=Path, metavar="FILE", help="also write a report: .html .xlsx .json .tex")
        parser.add_argument("--consensus", type=Path, metavar="FILE", help="also write each item's consensus label")
        parser.add_argument(
            "--validators", nargs="+", metavar="COLUMN", help="the validators' columns, if each has one"
        )
        add_report_arguments(parser)
        add_column_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from annotation.reports.compiling import compile_report

        source, output, consensus = Path(options["file"]), options["output"], options["consensus"]
        width = check_width(options["width"])
        if output:
            check_output(output, REPORT_SUFFIXES)
        if consensus:
            check_output(consensus)
        if any(Path(path).resolve() == source.resolve() for path in (output, consensus) if path):
            raise InputError(f"Writing to {source} would replace the labels. Choose another file.")

        evidence = read_evidence(source, Columns.from_options(options))
        report = with_width(compile_report(evidence, options["method"]), width)
        if output:
            save_report(report, Path(output), names=options["names"])
        if consensus:
            write_consensus(evidence, Path(consensus), options["method"])
        self.stdout.write(json.dumps(agreement_data(report), indent=1) if options["json"] else as_text(report))
