from argparse import ArgumentParser
from typing import Any

from jobs.commands import JobCommand
from jobs.models import Job
from training.readers.spans import TRUST_HELP, start_acceptance


class Command(JobCommand):
    help = (
        "Make a copy of an expanded dataset, in which a reader's spans that validators judged correct are labels too."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "spans", metavar="DATASET", help="Made by `answerlab evaluate READER DATASET --spans NAME`."
        )
        parser.add_argument("--name", required=True, help="Of the new dataset.")
        parser.add_argument("--trust-grader", action="store_true", help=TRUST_HELP)

    def start(self, **options: Any) -> Job:
        return start_acceptance(options["spans"], options["name"], trust_grader=options["trust_grader"])
