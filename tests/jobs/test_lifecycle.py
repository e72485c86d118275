from datetime import timedelta

import pytest
from django.utils import timezone

import tests.jobs.kinds  # noqa: F401
from engines.errors import InputError
from jobs import lifecycle, run, sweeper
from jobs.models import Job, Worker

pytestmark = pytest.mark.django_db


def submit(kind="count", **params):
    return lifecycle.submit(kind, params, title="Count")


def fresh(job):
    return Job.objects.get(pk=job.pk)


def log(job):
    return list(job.log.order_by("pk").values_list("text", flat=True))


def fall_silent():
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))


@pytest.fixture(autouse=True)
def report_every_batch(monkeypatch):
    monkeypatch.setattr(run, "REPORT_EVERY_SECONDS", 0)


@pytest.fixture
def published(monkeypatch):
    ids = []
    monkeypatch.setattr(lifecycle, "_publish", lambda job_id, queue: ids.append(job_id))
    return ids


def test_a_message_delivered_twice_runs_once():
    job = submit(to=3)
    run.execute(job.pk)
    run.execute(job.pk)
    assert (fresh(job).status, fresh(job).attempt, log(job)) == ("done", 1, ["0", "1", "2"])


def test_a_job_is_published_only_on_commit(published, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        job = submit(to=1)
        assert published == []
    assert published == [job.pk]


def test_bad_input_fails_with_its_message_and_no_traceback():
    job = submit(to=3, refuse=0)
    run.execute(job.pk)
    assert (fresh(job).status, fresh(job).error, log(job)) == ("failed", "0 is refused.", [])


def test_a_bug_fails_with_one_line_and_logs_the_traceback():
    job = submit("broken")
    run.execute(job.pk)
    assert fresh(job).error == "ZeroDivisionError: division by zero"
    assert "Traceback" in log(job)[0]


def test_cancel_stops_between_batches_and_retry_resumes():
    job = submit(to=4)
    run.execute(job.pk, lambda done, total, step: done == 2 and lifecycle.cancel(job))
    assert (fresh(job).status, log(job)) == ("cancelled", ["0", "1"])
    lifecycle.retry(job)
    run.execute(job.pk)
    assert (fresh(job).status, log(job)) == ("done", ["0", "1", "2", "3"])


def test_a_cancelled_queued_job_never_runs():
    job = submit(to=2)
    lifecycle.cancel(job)
    run.execute(job.pk)
    assert (fresh(job).status, log(job)) == ("cancelled", [])


def test_a_finished_job_cannot_be_retried():
    job = submit(to=1)
    run.execute(job.pk)
    with pytest.raises(InputError, match="failed or cancelled"):
        lifecycle.retry(job)


def test_shutdown_hands_the_job_back_without_counting_a_crash():
    job = submit(to=4)
    try:
        run.execute(job.pk, lambda done, total, step: done == 1 and run.shutting_down.set())
    finally:
        run.shutting_down.clear()
    assert (fresh(job).status, fresh(job).crashes, fresh(job).state) == ("queued", 0, {"next": 2})


def test_an_attempt_that_was_taken_for_dead_can_write_nothing():
    job = submit(to=1)
    zombie = run.Run(lifecycle.claim(job.pk, "first"))
    fall_silent()
    sweeper.sweep()
    lifecycle.claim(job.pk, "second")
    with pytest.raises(run.Interrupted):
        zombie.log("late")
    lifecycle.finish(zombie.job, "done")
    assert fresh(job).status == "running"
    assert "late" not in log(job)


def test_three_crashes_fail_a_job():
    job = submit(to=1)
    statuses = []
    for _ in range(3):
        lifecycle.claim(job.pk, "doomed")
        fall_silent()
        sweeper.sweep()
        statuses.append(fresh(job).status)
    assert statuses == ["queued", "queued", "failed"]
    assert "died 3 times" in fresh(job).error


def test_a_killed_command_leaves_a_failed_job_that_no_worker_takes():
    with lifecycle.in_place():
        job = submit(to=1)
    lifecycle.claim(job.pk, "command")
    fall_silent()
    sweeper.sweep()
    assert fresh(job).status == "failed"


def test_a_waiting_job_is_offered_again_only_when_a_worker_is_idle(published, django_capture_on_commit_callbacks):
    first, second = submit(to=1), submit(to=1)
    Worker.objects.create(name="only", queues=["cpu"])
    fall_silent()
    running = lifecycle.claim(first.pk, "only")
    with django_capture_on_commit_callbacks(execute=True):
        sweeper.sweep()
    assert published == []
    lifecycle.finish(running, "done")
    with django_capture_on_commit_callbacks(execute=True):
        sweeper.sweep()
    assert published == [second.pk]


def test_one_worker_runs_its_own_shards_and_sums_their_progress():
    job = submit("sharded", parts=[{"to": 2}, {"to": 4}])
    seen = []
    run.execute(job.pk, lambda done, total, step: seen.append((done, total)))
    assert fresh(job).result == {"results": [2, 4]}
    assert sorted(set(seen)) == [(done, 6) for done in range(7)]


def test_a_failed_shard_fails_the_run_and_a_retry_repeats_no_finished_work():
    parts = [{"to": 2, "prefix": "a"}, {"to": 2, "prefix": "b", "refuse": 1}, {"to": 1, "prefix": "c"}]
    job = submit("sharded", parts=parts)
    run.execute(job.pk)
    assert fresh(job).error == "1 is refused."
    assert list(job.shards.order_by("shard").values_list("status", flat=True)) == ["done", "failed", "cancelled"]
    lifecycle.retry(job)
    run.execute(job.pk)
    assert (fresh(job).status, log(job)) == ("done", ["a0", "a1", "b0", "b1", "c0"])


def test_cancelling_a_run_cancels_its_shards():
    job = submit("sharded", parts=[{"to": 3}, {"to": 3}])
    run.execute(job.pk, lambda done, total, step: done == 1 and lifecycle.cancel(job))
    assert set(Job.objects.values_list("status", flat=True)) == {"cancelled"}
