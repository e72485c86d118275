"""A dataset is written while hidden, and one UPDATE publishes it."""

from typing import Any

from django.db import IntegrityError
from django.db.models import Count, Q

from corpus.models import NAME_LENGTH, Dataset, Label
from engines.errors import InputError
from jobs.run import Run


def clean_name(name: str) -> str:
    """The rule for every name that a user gives: of a dataset, a study, a snapshot or a model."""
    name = name.strip()
    if not name or len(name) > NAME_LENGTH or not name.isprintable():
        raise InputError(f"A name must have 1 to {NAME_LENGTH} characters, on one line.")
    return name


def check_name(name: str) -> str:
    name = clean_name(name)
    if Dataset.objects.published().filter(name=name).exists():
        raise _taken(name)
    return name


def draft(run: Run, name: str, **fields: Any) -> Dataset:
    """The job's hidden dataset. A later attempt gets the same one, with whatever was written to it."""
    with run.write():
        return Dataset.objects.get_or_create(job=run.job, defaults={"name": name, **fields})[0]


def publish(run: Run, dataset: Dataset, **fields: Any) -> Dataset:
    counts = {
        "passage_count": Dataset.passages.through.objects.filter(dataset=dataset).count(),
        "question_count": Dataset.questions.through.objects.filter(dataset=dataset).count(),
        **dataset.samples.aggregate(
            sample_count=Count("pk"),
            correct_count=Count("pk", filter=Q(label=Label.CORRECT)),
            incorrect_count=Count("pk", filter=Q(label=Label.INCORRECT)),
        ),
    }
    try:
        with run.write():
            Dataset.objects.filter(pk=dataset.pk).update(published=True, **counts, **fields)
    except IntegrityError:
        raise _taken(dataset.name) from None
    dataset.refresh_from_db()
    return dataset


def _taken(name: str) -> InputError:
    return InputError(f"A dataset named {name!r} exists already. Choose another name.")
