import re
import signal

import psutil
import pytest

from tests.server import answers, wait_for

pytestmark = pytest.mark.server


def workers(site):
    code = "import json; from jobs.models import Worker; print(json.dumps(dict(Worker.objects.values_list('queues__0', 'name'))))"
    return site.python(code)


def gone(processes):
    return not any(process.is_running() and process.status() != psutil.STATUS_ZOMBIE for process in processes)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_stopping_leaves_no_process_behind(site, number):
    start = site.serve("start")
    wait_for(lambda: set(workers(site)) == {"gpu", "cpu", "quick"})
    family = psutil.Process(start.pid).children(recursive=True)
    start.send_signal(number)
    assert start.wait(60) == (0 if number == signal.SIGINT else -number)
    wait_for(lambda: gone(family), 40)
    assert "Traceback" not in site.log.read_text()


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
