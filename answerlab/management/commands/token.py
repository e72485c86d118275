from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandParser

from answerlab.tokens import issue_token
from engines.errors import InputError
from jobs import commands


class Command(commands.Command):
    help = "Print a new API token for a researcher."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("researcher")

    def handle(self, *args: Any, researcher: str, **options: Any) -> None:
        user = User.objects.filter(username=researcher).first()
        if user is None:
            raise InputError(f"There is no researcher named {researcher!r}. `answerlab researcher NAME` creates one.")
        self.stdout.write(issue_token(user, "Made on the command line"))
