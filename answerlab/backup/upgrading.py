"""A copy of the SQLite database from before each upgrade."""

import sqlite3
import sys
from contextlib import closing
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from engines.errors import InputError


def copy_before_migrating(plan: list[Any], **kwargs: Any) -> None:
    """Receives `pre_migrate`. Migrations leave the models' files alone, so the database is enough."""
    if not plan or connection.vendor != "sqlite" or not MigrationRecorder(connection).applied_migrations():
        return
    path = settings.HOME / "backups" / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    path.parent.mkdir(exist_ok=True)
    unfinished = path.with_suffix(".part")
    try:
        with closing(sqlite3.connect(unfinished)) as copy:
            connection.connection.backup(copy)
        unfinished.replace(path)
    except sqlite3.Error as error:
        raise InputError(f"The database was not upgraded, as it could not be copied to {path}: {error}.") from None
    finally:
        unfinished.unlink(missing_ok=True)
    print(f"Upgrading the database. A copy from before is in {path}", file=sys.stderr)
