from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.exporting import export_dataset
from corpus.models import Dataset
from jobs import commands


class Command(commands.Command):
    help = "Write a dataset to a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="The dataset's name.")
        parser.add_argument(
            "--output", required=True, help="A table (.csv, .tsv, .xlsx, .jsonl, .parquet), or .json for SQuAD's shape."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(export_dataset(Dataset.objects.named(options["name"]), Path(options["output"])))
