from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from answerlab.backup.wording import describe
from answerlab.backup.writing import write_backup
from engines.errors import InputError
from jobs import commands


class Command(commands.Command):
    help = "Write the database, the models and the uploads to one file. People can go on labelling meanwhile."
    # A backup is what one takes before an upgrade, so it must not be the thing that upgrades.
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a new file, such as answerlab-backup.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if not MigrationRecorder(connection).applied_migrations():
            commands.migrate()
        manifest = write_backup(file)
        self.stdout.write(f"Backed up to {file} ({describe(manifest)}; {file.stat().st_size / 1e6:,.1f} MB).")
        if missing := manifest["missing_models"]:
            raise InputError(f"The backup lacks these models, as ANSWERLAB_HOME does: {', '.join(missing)}.")
