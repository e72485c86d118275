"""What a backup holds, and under which names."""

from collections.abc import Collection, Iterator
from pathlib import Path

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model

FORMAT = 1
MANIFEST = "answerlab-backup.json"
FILES = "files/"
# Sessions would sign their holders in, and workers do not come along.
SKIPPED_TABLES = {"sessions.session", "jobs.worker"}
SKIPPED_FOLDERS = {"cache", "backups"}

Migration = tuple[str, str]


def tables_at(migrations: Collection[Migration]) -> dict[str, type[Model]]:
    """Every table as these migrations leave it, which need not be as today's code has it."""
    state = MigrationLoader(connection).project_state(list(migrations))
    return {model._meta.label_lower: model for model in state.apps.get_models(include_auto_created=True)}


def columns_of(model: type[Model]) -> dict[str, Field]:
    return {field.attname: field for field in model._meta.concrete_fields}


def member_of(table: str) -> str:
    return f"tables/{table}.jsonl"


def is_kept_folder(name: str) -> bool:
    return name not in SKIPPED_FOLDERS and not name.startswith(".")


def stored_files(home: Path) -> Iterator[Path]:
    """Models, uploads and jobs' files. What lies in the home itself is the databases, locks and the secret key."""
    for folder in sorted(home.iterdir()):
        if folder.is_dir() and is_kept_folder(folder.name):
            yield from (path for path in sorted(folder.rglob("*")) if path.is_file())
