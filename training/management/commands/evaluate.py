import json
from argparse import ArgumentParser
from typing import Any

from jobs.commands import JobCommand
from jobs.models import Job
from training.evaluation.running import start_evaluation
from training.evaluation.wording import markdown
from training.graders.profile import STARTER
from training.models import Evaluation


class Command(JobCommand):
    help = "Score a model on a labelled dataset, or on a snapshot's test rows."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", metavar="MODEL", help="starter, a model trained here, a folder or a hub name")
        parser.add_argument("data", metavar="DATASET")
        parser.add_argument(
            "--against",
            nargs="*",
            default=[STARTER],
            metavar="MODEL",
            help="graders to compare with (default: starter)",
        )
        parser.add_argument("--json", action="store_true", help="print the whole report as JSON")

    def start(self, **options: Any) -> Job:
        return start_evaluation(options["model"], options["data"], options["against"])

    def finish(self, job: Job, **options: Any) -> None:
        report = Evaluation.objects.get(job=job).report
        headline = report["sections"][0]["graders"][0]["metrics"]
        self.stdout.write(json.dumps(headline | report, indent=2) if options["json"] else markdown(report))
