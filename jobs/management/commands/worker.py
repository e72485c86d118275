from typing import Any

from django.core.management import CommandParser

from engines.errors import InputError
from jobs import commands
from jobs.models import QUEUES


class Command(commands.Command):
    help = "Run jobs, one at a time, until stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queues", nargs="*", metavar="QUEUE", help=f"{', '.join(QUEUES)} (default: all)")

    def handle(self, *args: Any, queues: list[str], **options: Any) -> None:
        from jobs.worker import work

        if unknown := set(queues) - set(QUEUES):
            raise InputError(f"There is no queue {unknown.pop()!r}. The queues are {', '.join(QUEUES)}.")
        work(queues or QUEUES)
