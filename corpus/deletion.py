"""Deleting a dataset: refused while anything was made from it, then hidden at once and erased by a job."""

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import Model, ProtectedError, Q, QuerySet

from corpus.models import Dataset, Passage, Question, Sample
from corpus.searching import forget
from engines.errors import InputError
from jobs.lifecycle import submit
from jobs.models import ACTIVE, RESUMABLE, Job
from jobs.run import Run

BATCH = 500


def dependents(dataset: Dataset) -> list[Model]:
    """The datasets, studies and snapshots made from it. Other apps are found through their relations."""
    found: list[Model] = list(dataset.children.filter(Q(published=True) | Q(job__status__in=ACTIVE)))
    for relation in Dataset._meta.related_objects:
        if relation.related_model not in (Dataset, Sample):
            users: Any = relation.related_model._default_manager.filter(**{relation.field.name: dataset})
            if hasattr(users, "published"):  # A hidden one counts while its job is at work.
                at_work = users.filter(job__status__in=ACTIVE) if hasattr(users.model, "job") else users.none()
                users = users.published() | at_work
            found += users
    return found


def obstacle(dataset: Dataset) -> str:
    """Say why it cannot be deleted, or nothing if it can."""
    if users := dependents(dataset):
        names = ", ".join(f'the {user._meta.verbose_name} "{user}"' for user in users)
        return f"{dataset.name} cannot be deleted while it is used by {names}."
    for relation in Sample._meta.related_objects:
        model: Any = relation.related_model
        if model._default_manager.filter(**{f"{relation.field.name}__dataset": dataset}).exists():
            return f"{dataset.name} cannot be deleted while {model._meta.verbose_name_plural} refer to its samples."
    return ""


def start_deletion(dataset: Dataset) -> Job:
    with transaction.atomic():
        if reason := obstacle(dataset):
            raise InputError(reason)
        job = submit("delete-dataset", {"name": dataset.name}, title=f"Delete {dataset.name}")
        Dataset.objects.filter(pk=dataset.pk).update(published=False, job=job)
    return job


def delete(run: Run) -> dict[str, Any]:
    erase_leftovers(run)
    return {"summary": f"Deleted {run.params['name']}."}


def erase_leftovers(run: Run) -> None:
    """Erase this job's hidden dataset, and those of loads and deletions that were killed."""
    abandoned = Q(job__kind__in=("load", "delete-dataset"), job__status__in=RESUMABLE)
    hidden = Dataset.objects.filter(published=False)
    for dataset in hidden.filter(abandoned):
        with suppress(ProtectedError):  # Another job's trouble must not stop this one.
            erase(run, dataset)
    for dataset in hidden.filter(job=run.job):
        erase(run, dataset)


def erase(run: Run, dataset: Dataset) -> None:
    """Remove a hidden dataset, with the questions and passages that nothing else uses."""
    for unfinished in dataset.children.filter(published=False):
        erase(run, unfinished)
    for ids in _batches(dataset.samples.all(), "pk"):
        with run.write():
            Sample.objects.filter(pk__in=ids).only("pk").delete()
    questions = Dataset.questions.through.objects.filter(dataset=dataset)
    for ids in _batches(questions, "question_id"):
        with run.write():
            questions.filter(question_id__in=ids).delete()
            Question.objects.filter(pk__in=ids, datasets=None, samples=None, expansions=None).only("pk").delete()
    passages = Dataset.passages.through.objects.filter(dataset=dataset)
    for ids in _batches(passages, "passage_id"):
        with run.write():
            passages.filter(passage_id__in=ids).delete()
            Passage.objects.filter(pk__in=ids, datasets=None, questions=None).only("pk").delete()
    forget(dataset)
    with run.write():
        dataset.delete()


def _batches(rows: QuerySet[Any], column: str) -> Iterator[list[int]]:
    """Yield ids until the caller has deleted every row."""
    while ids := list(rows.order_by(column).values_list(column, flat=True)[:BATCH]):
        began = time.monotonic()
        yield ids
        # SQLite's waiting writers only poll, so without a gap a validator's verdict would never get its turn.
        time.sleep((time.monotonic() - began) / 2)
