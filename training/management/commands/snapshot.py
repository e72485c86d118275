import json
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotation.curation.pruning import RULES
from annotation.statistics.consensus import METHODS
from corpus.files.writing import check_output
from engines.errors import InputError
from jobs.commands import JobCommand
from jobs.models import Job
from training.models.snapshots import Snapshot, Split
from training.snapshots.building import preview, start_snapshot
from training.snapshots.exporting import export_snapshot
from training.snapshots.options import Options
from training.snapshots.wording import describe


class Command(JobCommand):
    help = "Freeze datasets into a split training set, with validators' verdicts. Without --from, show an existing one."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("name", metavar="NAME")
        add("--from", dest="datasets", nargs="+", metavar="DATASET")
        add("--test", nargs="+", metavar="DATASET", help="datasets to test on, in place of the test share")
        add("--pruning", choices=RULES, help="for generated samples that nobody judged (default: screening)")
        add("--split", choices=Split.values, help="test on new questions (default), or new answers to known ones")
        add("--shares", nargs=3, type=int, metavar=("TRAIN", "TEST", "VALIDATION"), help="default: 70 20 10")
        add("--consensus", choices=METHODS, help="for three or more verdicts (default: dawid-skene)")
        add("--error-percent", type=float, help="the thesis's rule: the share to drop (default: the measured error)")
        add("--min-words", type=int, help="the thesis's rule: the shortest reference to drop (default: 25 or 22)")
        add("--seed", type=int, help="default: 47")
        add("--preview", action="store_true", help="print the counts and store nothing")
        add("--output", type=Path, metavar="FILE", help="also write the rows to .csv, .xlsx, .jsonl or .parquet")
        add("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        chosen, output = Options.pick(options), options["output"]
        if not options["datasets"] and (options["preview"] or chosen != Options()):
            raise InputError("Name the datasets with --from. An existing snapshot cannot be changed.")
        if output and options["preview"]:
            raise InputError("--preview writes no file. Leave out --preview or --output.")
        if output:
            check_output(output)

        if options["preview"]:
            summary = preview(options["datasets"], chosen)
        else:
            if options["datasets"]:
                super().handle(*args, **options)
            snapshot = Snapshot.objects.named(options["name"].strip())
            summary = snapshot.summary
            if output:
                export_snapshot(snapshot, output)
        self.stdout.write(json.dumps(summary, indent=2) if options["json"] else describe(summary))

    def start(self, **options: Any) -> Job:
        return start_snapshot(options["name"], options["datasets"], Options.pick(options))

    def finish(self, job: Job, **options: Any) -> None:
        """`handle` prints the whole summary."""
