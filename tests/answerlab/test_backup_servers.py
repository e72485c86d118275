"""Backups by real commands: between SQLite and PostgreSQL, and while judgments are being written."""

import pytest

from tests.server import Site, wait_for

pytestmark = pytest.mark.server

POPULATE = "from tests.answerlab.installation import populate; populate()"
EVERYTHING = "from tests.answerlab.installation import everything; print(everything())"
# Each transaction adds to the first table that a backup reads and to one of the last.
WRITER = """
from itertools import count
from time import sleep
from django.conf import settings
from django.db import transaction
from annotation.models import Item, Judgment, Validator
from training.models import KeySide
item = Item.objects.first()
for n in count():
    with transaction.atomic():
        Judgment.objects.create(item=item, validator=Validator.objects.create(name=f"late {n}"), verdict="correct")
        KeySide.objects.create(key=n, side="late")
    (settings.HOME / "writing").touch()
    sleep(0.001)
"""
WRITTEN = """
from annotation.models import Judgment
from training.models import KeySide
judgments = Judgment.objects.filter(validator__name__startswith="late")
print([judgments.count(), KeySide.objects.filter(side="late").count()])
"""


def test_an_installation_moves_to_postgresql_and_back(site, postgres, tmp_path):
    site.python(POPULATE)
    before = site.python(EVERYTHING)
    site.run("backup", tmp_path / "first.zip")

    moved = Site(tmp_path / "moved", DATABASE_URL=postgres.new_database())
    moved.run("restore", tmp_path / "first.zip")
    assert moved.python(EVERYTHING) == before
    assert "never overwrites" in moved.run("restore", tmp_path / "first.zip", check=False).stderr
    moved.run("snapshot", "later", "--from", "d")  # New ids must follow the restored ones.
    moved.run("backup", tmp_path / "second.zip")

    back = Site(tmp_path / "back")
    back.run("restore", tmp_path / "second.zip")
    assert back.python(EVERYTHING) == moved.python(EVERYTHING)
    assert (back.home / "models/grader/model.safetensors").read_bytes() == b"weights"


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_backup_made_while_people_label_is_of_one_moment(database, postgres, tmp_path):
    with Site(tmp_path / "live", DATABASE_URL=postgres.new_database() if database == "postgresql" else "") as live:
        live.python(POPULATE)
        writer = live.spawn("shell", "--no-imports", "-c", WRITER)
        wait_for((live.home / "writing").exists)
        live.run("backup", tmp_path / "backup.zip")
        assert writer.poll() is None, live.log.read_text()

    restored = Site(tmp_path / "restored")
    restored.run("restore", tmp_path / "backup.zip")
    judgments, keys = restored.python(WRITTEN)
    assert judgments == keys > 0
