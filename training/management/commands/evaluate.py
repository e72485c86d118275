import json
from argparse import ArgumentParser
from typing import Any

from corpus.checkpoints import resolve_model
from engines.errors import InputError
from engines.reading.kinds import is_reader
from jobs.commands import JobCommand
from jobs.models import Job
from training.evaluation.running import start_evaluation
from training.evaluation.wording import markdown
from training.graders.profile import STARTER
from training.models import Evaluation
from training.readers.commands import EVALUATION_OPTIONS, add_evaluation_arguments, check_report_file, delivered
from training.readers.evaluating import KIND, start_reader_evaluation


class Command(JobCommand):
    help = "Score a grader on a labelled dataset or a snapshot's test rows, or a reader on a dataset's questions."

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
        add_evaluation_arguments(parser)

    def start(self, **options: Any) -> Job:
        given = {key: options[key] for key in EVALUATION_OPTIONS if options[key] is not None}
        if options["model"] != STARTER and is_reader(resolve_model(options["model"])):
            check_report_file(options)
            return start_reader_evaluation(options["model"], options["data"], **given)
        if given or options["output"]:
            raise InputError(f"--{next(iter(given), 'output')} is for readers, and {options['model']} is not one.")
        return start_evaluation(options["model"], options["data"], options["against"])

    def finish(self, job: Job, **options: Any) -> None:
        if job.kind == KIND:
            self.stdout.write(delivered(job, options))
            return
        report = Evaluation.objects.get(job=job).report
        headline = report["sections"][0]["graders"][0]["metrics"]
        self.stdout.write(json.dumps(headline | report, indent=2) if options["json"] else markdown(report))
