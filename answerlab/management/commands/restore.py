from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from answerlab.backup.restoring import restore
from answerlab.backup.wording import describe
from jobs import commands


class Command(commands.Command):
    help = "Restore a backup into an empty installation, on SQLite or PostgreSQL. It never overwrites."
    needs_database = False  # It migrates only once it knows that the database is empty.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="made by `answerlab backup`")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        manifest = restore(file)
        self.stdout.write(f"Restored the backup of {manifest['created'][:10]} ({describe(manifest)}).")
