from typing import Any

from django.core.management import CommandParser

from generation.expansion.options import HELP, Options, add_retrieval_arguments
from generation.expansion.runs import start_expansion
from jobs.commands import JobCommand
from jobs.models import Job


class Command(JobCommand):
    help = "Pad each question's context with retrieved paragraphs, as a new dataset."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("--name", required=True, help="Of the new dataset.")
        parser.add_argument("--limit", type=int, metavar="QUESTIONS", help=HELP["limit"])
        add_retrieval_arguments(parser)

    def start(self, **options: Any) -> Job:
        return start_expansion(options["dataset"], options["name"], Options.pick(options))
