"""Restore a backup into an empty installation: all of it, or none."""

import json
import shutil
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Field, Model

from answerlab.backup import contents
from answerlab.backup.writing import progress
from engines.errors import InputError
from jobs.commands import migrate

ROWS_A_WRITE = 2000
# These have rows in an installation that nobody has used.
SET_UP_TABLES = {"contenttypes.contenttype", "auth.permission", "auth.group", "auth.group_permissions"}
PLAIN_TYPES = ("CharField", "TextField", "IntegerField", "AutoField", "FloatField", "BooleanField")


def restore(path: Path) -> dict[str, Any]:
    """Return the backup's manifest."""
    try:
        with ZipFile(path) as archive:
            manifest = read_manifest(archive, path)
            refuse_unless_empty()
            with TemporaryDirectory(dir=settings.HOME, prefix=".restoring-") as staging:
                folders = unpack_files(archive, Path(staging), manifest["files"])
                try:
                    load(archive, manifest, folders)
                finally:
                    migrate()
    except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, ValidationError) as error:
        raise InputError(f"{path} is damaged, or is not an AnswerLab backup ({error}).") from None
    except (DataError, IntegrityError) as error:
        raise InputError(f"The database refused the backup's rows: {str(error).splitlines()[0]}") from None
    return manifest


def read_manifest(archive: ZipFile, path: Path) -> dict[str, Any]:
    if contents.MANIFEST not in archive.namelist():
        raise InputError(f"{path} is not an AnswerLab backup.")
    manifest = json.loads(archive.read(contents.MANIFEST))
    known = MigrationExecutor(connection).loader.graph.nodes
    if manifest["format"] != contents.FORMAT or any(tuple(each) not in known for each in manifest["migrations"]):
        raise InputError(f"{path} was made by a newer AnswerLab ({manifest['answerlab']}). Upgrade, then restore it.")
    return manifest


def refuse_unless_empty() -> None:
    present = connection.introspection.table_names()
    ignored = SET_UP_TABLES | contents.SKIPPED_TABLES
    used = [
        model
        for model in apps.get_models()
        if model._meta.db_table in present
        and model._meta.label_lower not in ignored
        and model._meta.app_label != "axes"
        and model._default_manager.exists()
    ]
    if used:
        where = settings.HOME if connection.vendor == "sqlite" else "The database of DATABASE_URL"
        found = ", ".join(str(model._meta.verbose_name_plural) for model in used[:3])
    elif file := next(contents.stored_files(settings.HOME), None):
        where, found = settings.HOME, str(file.relative_to(settings.HOME))
    else:
        return
    raise InputError(
        f"{where} is in use (it has {found}), and a restore never overwrites. "
        "Use a new ANSWERLAB_HOME and, with PostgreSQL, a new database."
    )


def unpack_files(archive: ZipFile, staging: Path, expected: int) -> list[Path]:
    """Return the folders that belong in the home."""
    if (needed := sum(each.file_size for each in archive.infolist())) > shutil.disk_usage(staging).free:
        raise InputError(f"The backup unpacks to {needed / 1e9:,.1f} GB, more than {settings.HOME} has free.")
    # A program that packs the backup again may add entries for folders.
    names = [name for name in archive.namelist() if name.startswith(contents.FILES) and not name.endswith("/")]
    if len(names) != expected:
        raise ValueError(f"it has {len(names):,} files of {expected:,}")
    for name in progress(names, "Files"):
        parts = PurePosixPath(name).parts
        if len(parts) < 3 or ".." in parts or not contents.is_kept_folder(parts[1]):
            raise ValueError(f"it holds {name!r}")
        archive.extract(name, staging)
    return [path for path in staging.glob(f"{contents.FILES}*") if path.is_dir()]


def load(archive: ZipFile, manifest: dict[str, Any], folders: list[Path]) -> None:
    """Give the database the backup's shape, and fill it. Later migrations then treat it as any older one."""
    migrations = [(app, name) for app, name in manifest["migrations"]]
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    latest: dict[str, str | None] = {app: None for app, _ in graph.leaf_nodes()}
    for leaf in graph.leaf_nodes():
        latest.update(node for node in graph.forwards_plan(leaf) if node in migrations and node[0] == leaf[0])
    for target in latest.items():
        MigrationExecutor(connection).migrate([target])
    models = contents.tables_at(migrations)

    with ExitStack() as undo:
        with transaction.atomic(), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                tables = (connection.ops.quote_name(model._meta.db_table) for model in models.values())
                cursor.execute(f"LOCK TABLE {', '.join(tables)}")
            refuse_unless_empty()  # Again, now that nobody else can write.
            tables_to_clear = [model._meta.db_table for model in models.values()]
            for statement in connection.ops.sql_flush(no_style(), tables_to_clear):
                cursor.execute(statement)
            for name in progress(sorted(models.keys() - contents.SKIPPED_TABLES), "Tables"):
                load_table(archive, name, models[name], manifest["tables"][name])
            for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                cursor.execute(statement)
            for folder in folders:
                target_folder = settings.HOME / folder.name
                undo.callback(shutil.rmtree, target_folder, ignore_errors=True)
                shutil.copytree(folder, target_folder, copy_function=shutil.move, dirs_exist_ok=True)
        undo.pop_all()


def load_table(archive: ZipFile, name: str, model: type[Model], table: dict[str, Any]) -> None:
    """Plain INSERTs, because saving through the models would stamp new creation times."""
    fields = [contents.columns_of(model)[column] for column in table["columns"]]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    converters = {index: converter(field) for index, field in enumerate(fields) if not is_plain(field)}
    count = 0
    with archive.open(contents.member_of(name)) as member, connection.cursor() as cursor:
        while rows := [json.loads(line) for line in islice(member, ROWS_A_WRITE)]:
            for index, convert in converters.items():
                for row in rows:
                    row[index] = convert(row[index])
            cursor.executemany(insert, rows)
            count += len(rows)
    if count != table["rows"]:
        raise ValueError(f"{name} has {count:,} rows of {table['rows']:,}")


def is_plain(field: Field) -> bool:
    return getattr(field, "target_field", field).get_internal_type().endswith(PLAIN_TYPES)


def converter(field: Field) -> Callable[[Any], Any]:
    prepare = partial(field.get_db_prep_save, connection=connection)
    return lambda value: prepare(field.to_python(value))
