"""Real Celery workers, on each broker."""

import signal

import pytest

from tests.server import Site, kill, wait_for

pytestmark = pytest.mark.server

WORKER = "import tests.jobs.kinds; from jobs.worker import work; work(['cpu'])"


@pytest.fixture(params=["sqlite", "redis"])
def site(request, tmp_path):
    env = {"ANSWERLAB_JOB_STALE_SECONDS": "5"}
    if request.param == "redis":
        env["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
        env["REDIS_URL"] = request.getfixturevalue("redis").url
    with Site(tmp_path, **env) as site:
        site.client = site.api()
        site.serve()
        site.spawn("sweep")
        yield site


def start_worker(site):
    return site.spawn("shell", "--no-imports", "-c", WORKER)


def submit(site, kind, **params):
    code = (
        f"import tests.jobs.kinds; from jobs.lifecycle import submit; print(submit({kind!r}, {params}, title='x').pk)"
    )
    return f"{site.url}/api/v1/jobs/{site.python(code)}"


def await_job(site, url, condition):
    def check():
        response = site.client.get(url)
        return response.ok and condition(job := response.json()) and job

    return wait_for(check)


def numbers(job):
    return [line for line in job["log"] if not line.startswith("The worker")]


def test_a_job_survives_a_stopped_and_a_killed_worker(site):
    url = submit(site, "count", to=30, pause=0.1)
    worker = start_worker(site)
    await_job(site, url, lambda job: job["log"])
    worker.send_signal(signal.SIGTERM)
    assert worker.wait(60) == 0
    stopped = site.client.get(url).json()
    assert (stopped["status"], stopped["lacks_worker"]) == ("queued", True)

    worker = start_worker(site)
    await_job(site, url, lambda job: len(job["log"]) > len(stopped["log"]))
    kill(worker)
    start_worker(site)
    job = await_job(site, url, lambda job: job["status"] == "done")
    assert numbers(job) == [str(number) for number in range(30)]
    assert "The worker stopped answering. The job will resume." in job["log"]


def test_two_workers_share_the_shards_of_one_job(site):
    start_worker(site)
    start_worker(site)
    wait_for(lambda: site.python("from jobs.models import Worker; print(Worker.objects.count())") == 2)
    url = submit(site, "sharded", parts=[{"to": 5, "pause": 0.2, "prefix": letter} for letter in "abcdef"])
    job = await_job(site, url, lambda job: job["status"] == "done")
    assert sorted(numbers(job)) == [f"{letter}{number}" for letter in "abcdef" for number in range(5)]
    assert site.python("from jobs.models import Job; print(Job.objects.values('worker').distinct().count())") == 2


@pytest.mark.parametrize("site", ["redis"], indirect=True)
def test_jobs_outlive_restarts_of_redis_and_postgresql(site, redis, postgres):
    start_worker(site)
    running = submit(site, "count", to=30, pause=0.1)
    await_job(site, running, lambda job: job["log"])
    redis.stop()
    unpublished = submit(site, "count", to=1)
    redis.start()
    postgres.restart()
    assert numbers(await_job(site, running, lambda job: job["status"] == "done")) == [str(n) for n in range(30)]
    assert await_job(site, unpublished, lambda job: job["status"] == "done")["log"] == ["0"]
