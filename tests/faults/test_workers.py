"""Real Celery workers, on each broker."""

import signal

import pytest

from tests.faults.rig import counted, up_to
from tests.server import kill

pytestmark = [pytest.mark.server, pytest.mark.parametrize("site", ["sqlite", "services"], indirect=True)]

JOBS = "import json; from jobs.models import Job; print(json.dumps(list(Job.objects.values('worker', 'attempt'))))"


def test_a_job_survives_a_stopped_and_a_killed_worker(site):
    site.serve()
    site.spawn("sweep")
    pk = site.submit("count", to=30, hold_at=10)
    worker = site.spawn("worker")
    site.job(pk, lambda job: len(job["log"]) == 10)
    worker.send_signal(signal.SIGTERM)
    assert worker.wait(60) == 0
    assert site.job(pk)["status"] == "queued"
    assert site.job(pk)["lacks_worker"]

    worker = site.spawn("worker")
    site.job(pk, lambda job: job["status"] == "running")
    kill(worker)
    site.go_on()
    site.wait_out_the_dead()
    site.spawn("worker")
    job = site.finished(pk)
    assert counted(job) == up_to(30)
    assert "The worker stopped answering. The job will resume." in job["log"]


def test_two_workers_share_shards_and_run_a_message_that_came_twice_once(site):
    site.serve()
    pk = site.submit("sharded", parts=[{"to": 5, "hold_at": 1, "prefix": letter} for letter in "abcd"])
    again = "from jobs import broker; from jobs.models import Job\nfor job in Job.objects.all(): "
    again += "broker.publish(job.pk, job.queue)"
    site.python(again)
    site.spawn("worker")
    site.spawn("worker")
    site.job(pk, lambda job: len(job["log"]) == 2)  # Each worker holds a shard.
    site.python(again)
    site.go_on()
    site.finished(pk)
    site.python(again)
    site.finished(site.submit("count", to=1))  # It stood behind those messages.

    assert sorted(counted(site.job(pk))) == [letter + number for letter in "abcd" for number in up_to(5)]
    jobs = site.python(JOBS)
    assert {job["attempt"] for job in jobs} == {1}
    assert len({job["worker"] for job in jobs}) == 2
