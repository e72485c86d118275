from typing import Any

from axes.utils import reset
from django.core.management import CommandParser

from answerlab.researchers import set_up_researcher
from jobs import commands


class Command(commands.Command):
    help = "Create a researcher's account, or give an existing one a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--superuser", action="store_true", help="also let them manage accounts")

    def handle(self, *args: Any, name: str, superuser: bool, **options: Any) -> None:
        password = set_up_researcher(name, superuser=superuser)
        reset(username=name)
        self.stdout.write(f"Sign in as {name} with the password {password}")
