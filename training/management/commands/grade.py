from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.files.mapping import ColumnMap, add_mapping_arguments
from engines.errors import InputError
from jobs.commands import JobCommand
from jobs.models import Job
from training.sheets import graded_name, start_grading


class Command(JobCommand):
    help = "Grade a table of answers. The output is the same table with verdicts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--output", metavar="FILE", help="default: NAME-graded in this folder, if that is free")
        parser.add_argument(
            "--model", default="", help="a grader's name, a folder or a hub name (default: the serving one)"
        )
        add_mapping_arguments(parser, labels=False)

    def start(self, **options: Any) -> Job:
        output = options["output"] or graded_name(options["file"])
        if not options["output"] and Path(output).exists():
            raise InputError(f"{output} exists already. Name it with --output to replace it.")
        return start_grading(options["file"], output, options["model"], ColumnMap.from_options(options))

    def finish(self, job: Job, **options: Any) -> None:
        self.stdout.write(f"{job.result['summary']} Wrote {options['output'] or graded_name(options['file'])}.")
