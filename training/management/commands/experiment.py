from argparse import ArgumentParser
from typing import Any

from generation.expansion.options import add_retrieval_arguments
from jobs.commands import JobCommand
from jobs.models import Job
from training.readers.commands import add_report_arguments, check_report_file, delivered
from training.readers.experiment import HELP, start_experiment
from training.recipes.readers import READERS, TEST_QUESTIONS, TRAIN_QUESTIONS


class Command(JobCommand):
    help = "Train and test each reader on original contexts, and again on expanded ones."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("dataset", metavar="DATASET")
        add("--test", metavar="DATASET", help=HELP["test"])
        add("--readers", nargs="+", choices=READERS, help="By default, all three.")
        add("--train-questions", type=int, metavar="N", help=f"By default, {TRAIN_QUESTIONS}.")
        add("--test-questions", type=int, metavar="N", help=f"By default, {TEST_QUESTIONS}.")
        add("--budget", type=float, metavar="SHARE", help=HELP["budget"])
        add("--encoder", metavar="MODEL", help=HELP["encoder"])
        add("--reformer", metavar="MODEL", help=HELP["reformer"])
        add("--json", action="store_true", help="Print the report as JSON.")
        add_report_arguments(parser)
        add_retrieval_arguments(parser)

    def start(self, **options: Any) -> Job:
        check_report_file(options)
        return start_experiment(options)

    def finish(self, job: Job, **options: Any) -> None:
        self.stdout.write(delivered(job, options))
