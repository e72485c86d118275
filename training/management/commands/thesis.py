from argparse import ArgumentParser
from typing import Any

from jobs.models import Job
from training.management.commands.review import Command as OpensAStudy
from training.preset import GENERATORS, start_thesis


class Command(OpensAStudy):
    help = "Generate and open a study as the thesis did. Closing the study prunes, splits and trains as it did."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("name", metavar="NAME", help="of the study; the generated datasets' names begin with it")
        add("--from", dest="dataset", required=True, metavar="DATASET", help="the questions, such as SQuAD")
        add("--validators", nargs=2, required=True, metavar="NAME")
        add("--pairs", nargs="+", default=[], metavar="DATASET", help="MRPC and PAWS, for the first and last stages")
        for generator in GENERATORS:
            add(f"--{generator}", dest=generator, default="", metavar="MODEL", help="that generator's model")
        add("--limit", type=int, default=0, metavar="QUESTIONS", help="default: all")
        add("--budget", type=float, default=1, metavar="SHARE", help="of the thesis's epochs (default: 1)")

    def start(self, **options: Any) -> Job:
        asked = {key: options[key] for key in ("name", "dataset", "validators", "pairs", "limit", "budget")}
        return start_thesis(**asked, models={generator: options[generator] for generator in GENERATORS})
