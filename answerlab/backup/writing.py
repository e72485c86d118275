"""Write a backup while the installation is in use."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone
from tqdm import tqdm

from answerlab.backup import contents
from engines.errors import InputError

ROWS_A_READ = 2000
# Django's own transactions take SQLite's write lock, which would hold up every validator.
BEGIN_READING = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}


def write_backup(path: Path) -> dict[str, Any]:
    """Return the manifest. The file appears whole or not at all, and only its owner can read it."""
    if path.exists():
        raise InputError(f"{path} exists already. Choose another name, so that a good backup is never lost.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    if settings.HOME in (folder := path.parent.resolve()).parents and contents.is_kept_folder(
        folder.relative_to(settings.HOME).parts[0]
    ):
        raise InputError(f"{path.parent} is itself backed up. Choose a folder outside {settings.HOME}.")
    file = NamedTemporaryFile(dir=path.parent, prefix=".backup-", delete=False)  # noqa: SIM115
    try:
        with file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                manifest = fill(archive)
            file.flush()
            os.fsync(file.fileno())
        Path(file.name).rename(path)
    finally:
        Path(file.name).unlink(missing_ok=True)
    return manifest


def fill(archive: ZipFile) -> dict[str, Any]:
    # Rows first: a file is complete before any row names it, so no row of the backup can lack its file.
    with one_moment():
        loader = MigrationLoader(connection)
        if loader.applied_migrations.keys() - loader.graph.nodes.keys():
            raise InputError("A newer AnswerLab has used this database. Back it up with that version.")
        migrations = sorted(loader.applied_migrations)
        models = contents.tables_at(migrations)
        names = sorted(models.keys() - contents.SKIPPED_TABLES)
        tables = {name: write_table(archive, name, models[name]) for name in progress(names, "Tables")}
        folders = list(models["corpus.checkpoint"]._default_manager.values_list("folder", flat=True))

    for path in progress(list(contents.stored_files(settings.HOME)), "Files"):
        # A running job may delete its files. Weights do not compress.
        with suppress(FileNotFoundError):
            archive.write(path, contents.FILES + path.relative_to(settings.HOME).as_posix(), ZIP_STORED)
    files = [name.removeprefix(contents.FILES) for name in archive.namelist() if name.startswith(contents.FILES)]
    manifest = {
        "format": contents.FORMAT,
        "answerlab": version("answerlab"),
        "created": timezone.now().isoformat(),
        "migrations": migrations,
        "tables": tables,
        "files": len(files),
        "missing_models": [folder for folder in folders if not any(name.startswith(f"{folder}/") for name in files)],
    }
    archive.writestr(contents.MANIFEST, json.dumps(manifest, indent=1))
    return manifest


def progress(items: list[Any], step: str) -> Iterator[Any]:
    return iter(tqdm(items, desc=step, unit="", leave=False, disable=None))


@contextmanager
def one_moment() -> Iterator[None]:
    """Every query inside sees the database as the first one did, and none makes a writer wait."""
    with connection.cursor() as cursor:
        cursor.execute(BEGIN_READING[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def write_table(archive: ZipFile, name: str, model: type[Model]) -> dict[str, Any]:
    columns = list(contents.columns_of(model))
    # Not DjangoJSONEncoder, which cuts times to milliseconds and so could reorder verdicts.
    encode = json.JSONEncoder(separators=(",", ":"), default=as_text).encode
    rows = model._default_manager.order_by("pk").values_list(*columns).iterator(ROWS_A_READ)
    count = 0
    with archive.open(contents.member_of(name), "w", force_zip64=True) as member:
        while batch := list(islice(rows, ROWS_A_READ)):
            member.write("".join([f"{encode(row)}\n" for row in batch]).encode())
            count += len(batch)
    return {"columns": columns, "rows": count}


def as_text(value: object) -> str:
    return value.isoformat() if isinstance(value, date) else str(value)
