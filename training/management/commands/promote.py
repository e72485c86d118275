from argparse import ArgumentParser
from typing import Any

from engines.errors import InputError
from jobs.commands import Command as Base
from training import registry


class Command(Base):
    help = "Make a grader the one that serves, or roll that back. Alone, say which one serves."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("grader", nargs="?", metavar="GRADER", help="a grader trained here, or starter")
        parser.add_argument("--roll-back", action="store_true", help="undo the latest promotion")

    def handle(self, *args: Any, grader: str | None, roll_back: bool, **options: Any) -> None:
        if grader and roll_back:
            raise InputError("Either name a grader or give --roll-back.")
        if grader:
            registry.promote(grader)
        elif roll_back:
            registry.roll_back()
        self.stdout.write(f"The serving grader is {registry.described(registry.serving())}.")
