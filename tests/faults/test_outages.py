"""The web server, the database, the broker or the disk fails while people label and a job runs."""

import resource
import signal
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.faults.rig import counted, labelling, up_to
from tests.server import gone, kill, wait_for

pytestmark = pytest.mark.server
on_services = pytest.mark.parametrize("site", ["services"], indirect=True)


def half_done_job(site):
    pk = site.submit("count", to=20, hold_at=10)
    site.job(pk, lambda job: len(job["log"]) == 10)
    return pk


@contextmanager
def full_disk(process):
    """No process of this family can write a byte to any file, its log included."""

    def limit(size):
        parent = psutil.Process(process.pid)
        for _ in range(2):  # A child may be forked meanwhile.
            for member in [parent, *parent.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit(0)
    yield
    limit(resource.RLIM_INFINITY)


def test_the_web_server_is_killed_while_50_validators_label(site):
    server = site.serve()
    with labelling(site, 50) as crowd:
        kill(server)
        crowd.is_turned_away()
        site.serve()


def test_ctrl_c_leaves_no_process_and_the_next_start_goes_on(site):
    start = site.serve("start")
    pk = half_done_job(site)
    with labelling(site) as crowd:
        family = psutil.Process(start.pid).children(recursive=True)
        start.send_signal(signal.SIGINT)
        assert start.wait(60) == 0
        wait_for(lambda: gone(family), 5)
        assert "Traceback" not in site.log.read_text()
        crowd.is_turned_away()
        site.go_on()
        site.serve("start")
    job = site.finished(pk)
    assert counted(job) == up_to(20)
    assert "The worker shut down. The job will resume." in job["log"]


def test_the_disk_fills_up(site):
    site.env["PYTHONUNBUFFERED"] = ""  # As for most users, a line that cannot be logged stays in the buffer.
    start = site.serve("start")
    pk = half_done_job(site)
    with labelling(site) as crowd:
        with full_disk(start):
            crowd.is_turned_away()
            psutil.Process(start.pid).children()[-1].kill()
            upload = site.client.post(f"{site.url}/api/v1/datasets", data={"name": "n"}, files={"file": ("a.csv", "a")})
            assert upload.status_code in (400, 503)
            wait_for(lambda: len(crowd.failures) >= 60)  # Long enough for the job and the sweeper to fail too.
        assert 503 in {error.response.status_code for error in crowd.failures if error.response is not None}
        assert start.poll() is None
    site.go_on()
    site.wait_out_the_dead()
    if (job := site.job(pk, lambda job: job["finished_at"]))["status"] == "failed":
        assert "disk" in job["error"]
        site.call(f"jobs/{pk}/retry", json={})
    assert counted(site.finished(pk)) == up_to(20)
    assert site.call("datasets")["count"] == 1


@on_services
def test_postgresql_is_restarted(site, postgres):
    site.serve("start")
    pk = half_done_job(site)
    with labelling(site) as crowd:
        postgres.stop()
        try:
            crowd.is_turned_away()
        finally:
            postgres.start()
    site.go_on()
    site.wait_out_the_dead()
    assert counted(site.finished(pk)) == up_to(20)


@on_services
def test_redis_is_restarted_empty(site, redis):
    site.serve("start")
    running = half_done_job(site)
    with labelling(site) as crowd:
        forgotten = [site.submit("count", to=1) for _ in range(2)]
        redis.stop()
        try:
            unannounced = site.submit("count", to=1)
        finally:
            redis.start()
        assert not crowd.failures
    site.go_on()
    assert counted(site.finished(running)) == up_to(20)
    assert [site.finished(pk)["log"] for pk in (*forgotten, unannounced)] == [["0"]] * 3
