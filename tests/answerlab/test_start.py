import re
import shutil
import sqlite3
from contextlib import closing

import psutil
import pytest

from tests.server import answers, gone, wait_for

pytestmark = pytest.mark.server


def test_killing_start_leaves_no_process_behind(site):
    start = site.serve("start")
    wait_for(lambda: site.python("from jobs.models import Worker; print(Worker.objects.count())") == 3)
    family = psutil.Process(start.pid).children(recursive=True)
    start.kill()
    wait_for(lambda: gone(family))
    assert "Traceback" not in site.log.read_text()


def test_start_copies_an_older_database_before_it_migrates(site):
    site.password()
    site.run("migrate", "auth", "0011")
    shutil.rmtree(site.home / "backups")
    site.serve("start")
    (copy,) = (site.home / "backups").iterdir()
    assert str(copy) in site.log.read_text()
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("SELECT username FROM auth_user").fetchall() == [("rosa",)]
        assert database.execute("SELECT max(name) FROM django_migrations WHERE app = 'auth'").fetchone()[0] < "0012"


def test_a_first_start_makes_an_account_and_dead_children_come_back(site):
    start = site.serve("start")
    wait_for(lambda: re.search(r"Sign in as admin with the password \S{20}", site.log.read_text()))
    assert (site.home / "secret_key").stat().st_mode & 0o777 == 0o600

    taken = site.run("start", "--port", site.port, check=False)
    assert taken.returncode == 1
    assert taken.stderr.count("\n") == 1
    assert "Address already in use" in taken.stderr

    children = psutil.Process(start.pid).children()
    for child in children:
        child.kill()
    wait_for(lambda: site.log.read_text().count("is restarted") == len(children) == 5)
    assert answers(f"{site.url}/admin/login/")
