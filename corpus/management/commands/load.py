from argparse import ArgumentParser
from typing import Any

from corpus.files.mapping import ColumnMap, add_mapping_arguments
from corpus.loading import SKIP_HELP, SPLIT_HELP, start_load
from corpus.models import Split
from jobs.commands import JobCommand
from jobs.models import Job


class Command(JobCommand):
    help = "Load SQuAD, MRPC, PAWS, RACE, a table of samples, questions or passages, or a hub data set."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", help="A file, or hf:OWNER/NAME[:CONFIG][@SPLIT].")
        parser.add_argument("--name", required=True, help="The new dataset's name.")
        parser.add_argument("--split", choices=Split.values, default="", help=SPLIT_HELP)
        parser.add_argument("--skip-bad-rows", action="store_true", help=SKIP_HELP)
        parser.add_argument("--credit", default="", help="Who made the data, and its licence.")
        add_mapping_arguments(parser)

    def start(self, **options: Any) -> Job:
        return start_load(
            options["source"],
            options["name"],
            column_map=ColumnMap.from_options(options),
            split=options["split"],
            skip_bad_rows=options["skip_bad_rows"],
            credit=options["credit"],
        )
