from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotation.models import Study
from annotation.reports.formats.text import as_text
from annotation.reports.options import add_report_arguments
from annotation.reports.precision import with_width
from annotation.reports.saving import save_study_report
from annotation.reports.studies import study_report
from jobs.commands import Command as Base


class Command(Base):
    help = "Report on a study: the table of sets, agreement, error rates, disagreements and methods."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study", metavar="STUDY", help="its name")
        parser.add_argument(
            "--output", type=Path, metavar="FILE", help=".html .xlsx .json .tex, or .csv for every judgment"
        )
        add_report_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        study = Study.objects.named(options["study"])
        width, method, output = options["width"], options["method"], options["output"]
        if output:
            save_study_report(study, Path(output), names=options["names"], width=width, method=method)
            self.stdout.write(f"Wrote {output}.")
        else:
            self.stdout.write(as_text(with_width(study_report(study, method), width)))
