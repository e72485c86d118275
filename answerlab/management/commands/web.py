from typing import Any

from django.core.management import CommandParser

from answerlab import server
from jobs import commands


class Command(commands.Command):
    help = "Run the web server alone. `answerlab start` also runs the workers."

    def add_arguments(self, parser: CommandParser) -> None:
        server.add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        server.serve(server.listen(host, port))
