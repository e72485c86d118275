from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandParser

from answerlab import server
from answerlab.researchers import DEMO_ACCOUNT, set_up_researcher
from answerlab.supervisor import supervising
from jobs import commands

FIRST_ACCOUNT = "admin"


class Command(commands.Command):
    help = "Run the site, its workers and the sweeper until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        server.add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        listener = server.listen(host, port)
        with suppress(KeyboardInterrupt), supervising(listener) as supervisor:
            self.stdout.write(f"AnswerLab is at {settings.PUBLIC_URL}/ and keeps its data in {settings.HOME}")
            if User.objects.exclude(username=DEMO_ACCOUNT).exists():
                self.stdout.write("Forgot your password? `answerlab researcher NAME` gives you a new one.")
            else:
                password = set_up_researcher(FIRST_ACCOUNT, superuser=True)
                self.stdout.write(f"Sign in as {FIRST_ACCOUNT} with the password {password}")
            self.stdout.write("Ctrl-C stops it.")
            self.stdout.flush()
            while True:
                supervisor.watch()
