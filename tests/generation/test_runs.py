"""A run as a job: what it stores, and what happens when it is stopped or cannot work."""

import pytest

from corpus.models import Dataset, Sample
from engines.errors import InputError
from generation import job_kinds
from generation.runs import start_generation, start_preview
from generation.screening import Screening
from jobs import lifecycle
from jobs.models import Job, Status

pytestmark = pytest.mark.usefixtures("scripted")


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(job_kinds, "SHARD_QUESTIONS", {"cpu": 3, "cuda": 3})


def start(dataset, name="wrong", **settings):
    return start_generation(dataset, "contrast", name, **{"edits": "number"} | settings)


def candidates(name):
    return list(Dataset.objects.named(name).samples.order_by("question").values_list("candidate", flat=True))


def test_a_run_stores_scored_samples_and_how_they_were_made(mills, run_jobs):
    start(mills, seed=5)
    job = run_jobs()
    made = Dataset.objects.named("wrong")
    assert (made.parent, made.generator, made.sample_count, job.shards.count()) == (mills, "contrast", 7, 3)
    assert set(made.samples.values_list("label", "origin", "method", "score")) == {
        ("incorrect", "generated", "number", 0.999)
    }
    assert set(made.questions.all()) < set(mills.questions.all())
    assert (made.settings["seed"], made.settings["edits"]) == (5, "number")
    assert made.settings["models"][0] == {"name": "google/flan-t5-base", "revision": "abc123"}
    assert made.summary["questions_skipped"] == {"with a reference under 10 words": 1}
    assert (made.summary["funnel"]["questions"], made.summary["funnel"]["kept"]) == (7, 7)


def test_the_seed_decides_the_samples_and_the_shards_do_not(mills, run_jobs, monkeypatch):
    start(mills, "first")
    start(mills, "other", seed=1)
    run_jobs()
    monkeypatch.setattr(job_kinds, "SHARD_QUESTIONS", {"cpu": 50, "cuda": 50})
    start(mills, "again")
    run_jobs()
    assert candidates("first") == candidates("again") != candidates("other")


def test_a_smaller_limit_takes_a_part_of_a_larger_one(mills, run_jobs):
    start(mills, "two", limit=2)
    start(mills, "five", limit=5)
    run_jobs()
    assert (len(candidates("two")), len(candidates("five"))) == (2, 5)
    assert set(candidates("two")) < set(candidates("five"))


def test_a_retry_redoes_only_the_shard_that_failed(mills, run_jobs, monkeypatch):
    sizes, screen = [], Screening.run

    def fail_once(self, tasks, *rest):
        sizes.append(len(tasks))
        if len(sizes) == 2:
            raise MemoryError
        return screen(self, tasks, *rest)

    monkeypatch.setattr(Screening, "run", fail_once)
    start(mills)
    job = run_jobs()
    assert job.status == Status.FAILED
    assert not Dataset.objects.published().filter(name="wrong").exists()
    lifecycle.retry(job)
    assert run_jobs().status == Status.DONE
    assert (sizes, len(candidates("wrong"))) == ([2, 2, 2, 3], 7)


def test_a_shard_that_dies_after_storing_does_not_store_again(mills, run_jobs, monkeypatch):
    finish, died = lifecycle.finish, []

    def die_once(job, status, **fields):
        if died:
            return finish(job, status, **fields)
        died.append(job.pk)
        return lifecycle.release(job)

    monkeypatch.setattr(lifecycle, "finish", die_once)
    start(mills)
    run_jobs()
    assert Job.objects.get(pk=died[0]).attempt == 2
    assert len(candidates("wrong")) == 7


def test_samples_from_a_test_question_stay_in_the_test_split(mills, run_jobs):
    held_out = mills.samples.order_by("pk").first()
    mills.samples.filter(pk=held_out.pk).update(split="test")
    start(mills)
    run_jobs()
    assert [one.question for one in Dataset.objects.named("wrong").samples.filter(split="test")] == [held_out.question]


def test_a_run_that_keeps_nothing_fails_and_says_why(mills, run_jobs):
    start(mills, threshold=1)
    assert "Most were dropped as: scored below the threshold" in run_jobs().error
    assert not Dataset.objects.published().filter(name="wrong").exists()


def test_a_preview_stores_nothing(mills, run_jobs):
    before = Dataset.objects.count(), Sample.objects.count()
    start_preview(mills, "contrast", edits="number")
    assert len(run_jobs().result["samples"]) == 6
    assert (Dataset.objects.count(), Sample.objects.count()) == before


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"name": "mills"}, "mills"),
        ({"min_words": 50}, "8 with a reference under 50 words. Lower --min-words"),
        ({"limit": -1}, "limit must be a whole number from 0"),
        ({"threshold": "nan"}, "threshold must be a number"),
        ({"edits": "typo"}, "edits takes entity, number"),
        ({"beams": 2}, "contrast has no setting 'beams'"),
        ({"model": "/etc", "from_web": True}, "neither a model trained here nor a hub name"),
        ({"screening_model": "/etc", "from_web": True}, "neither a model trained here nor a hub name"),
    ],
)
def test_bad_settings_are_refused_before_a_job_exists(mills, given, message):
    with pytest.raises(InputError, match=message):
        start(mills, **given)
    assert not Job.objects.filter(kind="generate").exists()
