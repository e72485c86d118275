from argparse import ArgumentParser
from typing import Any

from corpus.deletion import start_deletion
from corpus.models import Dataset
from jobs.commands import JobCommand
from jobs.models import Job


class Command(JobCommand):
    help = "List the datasets, or delete one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--delete", metavar="NAME", help="Delete this dataset, unless something was made from it.")

    def start(self, **options: Any) -> Job:
        return start_deletion(Dataset.objects.named(options["delete"]))

    def handle(self, *args: Any, **options: Any) -> None:
        if options["delete"] is not None:
            super().handle(*args, **options)
            return
        lines = [f"{dataset.name}: {dataset.size}" for dataset in Dataset.objects.published().order_by("pk")]
        self.stdout.write("\n".join(lines) or "There are no datasets. `answerlab load` makes one.")
