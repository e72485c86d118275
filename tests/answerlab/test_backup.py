"""Backups on SQLite, in this process. test_backup_servers.py has PostgreSQL and live writers."""

import json
import shutil
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from annotation.models import Judgment
from answerlab.backup.contents import MANIFEST
from corpus.models import Checkpoint, Dataset
from tests.answerlab.installation import everything, populate

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def backup(tmp_path):
    populate()
    call_command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.fixture
def wipe(home):
    def wipe():
        call_command("flush", interactive=False)
        shutil.rmtree(home)
        home.mkdir()

    return wipe


def altered(backup, change):
    """A copy of the backup, after `change` has edited the dictionary of its members."""
    with ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with ZipFile(backup.with_name("altered.zip"), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return archive.filename


def in_manifest(**values):
    return lambda members: members.update({MANIFEST: json.dumps(json.loads(members[MANIFEST]) | values)})


def test_a_restore_gives_back_every_row_and_file(backup, wipe):
    before = everything()
    wipe()
    call_command("restore", backup)
    assert everything() == before
    assert (Checkpoint.objects.get().path / "model.safetensors").read_bytes() == b"weights"


def test_a_backup_is_private_and_leaves_out_the_secret_key_and_caches(backup):
    assert backup.stat().st_mode & 0o077 == 0
    assert [name for name in ZipFile(backup).namelist() if name.startswith("files/")] == [
        "files/models/grader/model.safetensors"
    ]


def test_neither_command_overwrites(backup):
    before = everything(), backup.read_bytes()
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", backup)
    with pytest.raises(CommandError, match="never overwrites"):
        call_command("restore", backup)
    assert (everything(), backup.read_bytes()) == before


def test_a_missing_model_is_reported(backup, tmp_path):
    shutil.rmtree(Checkpoint.objects.get().path)
    with pytest.raises(CommandError, match=r"lacks these models.*models/grader"):
        call_command("backup", tmp_path / "second.zip")


def test_a_bad_backup_is_refused_and_leaves_the_installation_empty(backup, wipe, home):
    wipe()
    judgments = "tables/annotation.judgment.jsonl"
    faults = [
        (in_manifest(format=2), "newer AnswerLab"),
        (in_manifest(migrations=[["corpus", "0099_future"]]), "newer AnswerLab"),
        (lambda members: members.pop(MANIFEST), "not an AnswerLab backup"),
        (lambda members: members.update({judgments: members[judgments].partition(b"\n")[2]}), "damaged"),
        (lambda members: members.pop("files/models/grader/model.safetensors"), "damaged"),
        (lambda members: members.update({"files/../outside/file": b""}), "damaged"),
    ]
    for change, message in faults:
        with pytest.raises(CommandError, match=message):
            call_command("restore", altered(backup, change))
        assert not Dataset.objects.exists()
        assert not [path for path in home.iterdir() if path.is_dir()]
    cut = backup.with_name("cut.zip")
    cut.write_bytes(backup.read_bytes()[:-500])
    with pytest.raises(CommandError, match="damaged"):
        call_command("restore", cut)


def test_an_older_database_is_copied_before_an_upgrade_and_its_backup_is_upgraded_on_restore(tmp_path, home, wipe):
    populate()
    before = everything()
    older = ("auth", "0011_update_proxy_permissions")
    call_command("migrate", *older, verbosity=0)
    shutil.rmtree(home / "backups")
    call_command("backup", tmp_path / "old.zip")
    assert max(key for key in MigrationRecorder(connection).applied_migrations() if key[0] == "auth") == older

    call_command("migrate", verbosity=0)
    (copy,) = (home / "backups").iterdir()
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("SELECT count(*) FROM annotation_judgment").fetchone() == (Judgment.objects.count(),)
        assert database.execute("SELECT max(name) FROM django_migrations WHERE app = 'auth'").fetchone() == older[1:]

    wipe()
    call_command("restore", tmp_path / "old.zip")
    assert everything() == before
    assert max(key for key in MigrationRecorder(connection).applied_migrations() if key[0] == "auth") > older
