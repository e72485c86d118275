"""The demo's stages, up to an open study. Each skips what an earlier run has done."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from annotation.design import Design
from annotation.models import Study
from annotation.studies import create_study
from answerlab.supervisor import Supervisor
from corpus.loading import start_load
from corpus.models import Dataset
from engines.errors import InputError
from generation.runs import start_generation
from jobs import lifecycle
from jobs.commands import progress_bar
from jobs.models import Job, Status

FOLDER = Path(__file__).parent
QUESTIONS, STUDY = "demo-questions", "demo-study"
# A dataset's name, its generator and that generator's model.
GENERATED = [
    ("demo-positives", "back-translation", "google/flan-t5-base"),
    ("demo-distractors", "contrast", ""),
]
# Enough for each set to hold several samples, and few enough to be ready in about two minutes on 2 cores.
QUESTIONS_USED = 30


def say(text: str) -> None:
    sys.stdout.write(f"{text}\n")
    sys.stdout.flush()


def follow(supervisor: Supervisor, job: Job) -> Job:
    """Keep the services running until a worker has finished the job."""
    began = time.monotonic()
    with progress_bar(job.title) as draw:
        while job.is_active:
            supervisor.watch(0.25)
            job.refresh_from_db()
            draw(job.done, job.total, job.step)
    if job.status != Status.DONE:
        raise InputError(f"{job.title}: {job.error or 'It was cancelled.'} Run the demo again to go on from here.")
    say(f"{job.result['summary']} [{time.monotonic() - began:.0f} s]")
    return job


def open_study(supervisor: Supervisor, validators: list[str], *, simulated: bool = False) -> Study:
    if study := Study.objects.published().filter(name=STUDY).first():
        return study
    if job := _job_for(QUESTIONS, partial(start_load, FOLDER / "questions.json", QUESTIONS)):
        follow(supervisor, job)
    questions = Dataset.objects.named(QUESTIONS)
    jobs = [
        _job_for(name, partial(start_generation, questions, generator, name, model=model, limit=QUESTIONS_USED))
        for name, generator, model in GENERATED
    ]
    say("Generating answers. The first run downloads the models. The home page shows the progress.")
    for job in filter(None, jobs):
        follow(supervisor, job)
    datasets = [Dataset.objects.named(name) for name, *_ in GENERATED]
    study = create_study(Design(name=STUDY, datasets=datasets, validators=validators, simulated=simulated))
    say("\n".join([f"Opened the study {STUDY}, with {study.item_count} samples.", *study.summary["notes"]]))
    return study


def _job_for(name: str, start: Callable[[], Job]) -> Job | None:
    """The job that is making this dataset, started or resumed as needed. None if the dataset is there."""
    if Dataset.objects.published().filter(name=name).exists():
        return None
    unfinished = Job.objects.top_level().filter(kind__in=["load", "generate"], params__name=name)
    job = unfinished.exclude(status=Status.DONE).order_by("pk").last()
    if job and job.can_retry:
        lifecycle.retry(job)
    return job or start()
