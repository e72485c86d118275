import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from engines.errors import InputError
from jobs.models import Job

NAME_LENGTH = 100


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class Label(models.TextChoices):
    CORRECT = "correct"
    INCORRECT = "incorrect"


class Origin(models.TextChoices):
    IMPORTED = "imported"
    GENERATED = "generated"


class Split(models.TextChoices):
    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


class Passage(models.Model):
    """Never changed once stored, so that every dataset with the same text shares one row."""

    hash = models.CharField(max_length=32, unique=True)
    title = models.TextField(blank=True)
    text = models.TextField()
    links = models.JSONField(default=list, blank=True, help_text="The titles of the passages that it links to.")

    def __str__(self) -> str:
        return self.title or self.text[:60]

    @staticmethod
    def hash_of(title: str, text: str, links: Sequence[str] = ()) -> str:
        return hashlib.blake2b("\0".join((title, text, *links)).encode(), digest_size=16).hexdigest()


class Question(models.Model):
    """A paraphrase pair has neither text nor passage; an unanswerable question has no references."""

    passage = models.ForeignKey(Passage, models.PROTECT, null=True, blank=True, related_name="questions")
    text = models.TextField(blank=True)
    references = models.JSONField(default=list, help_text='A list of {"text": ..., "offset": ... or null}.')
    source_id = models.TextField(blank=True, help_text="Its id in the file that it came from.")
    original = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="expansions")
    extra = models.JSONField(default=dict, blank=True)

    def __str__(self) -> str:
        return self.text or "(no question)"

    @property
    def context(self) -> str:
        return self.passage.text if self.passage else ""

    @property
    def reference_texts(self) -> list[str]:
        return list(dict.fromkeys(reference["text"] for reference in self.references))


class DatasetQuerySet(models.QuerySet["Dataset"]):
    def published(self) -> Self:
        return self.filter(published=True)

    def named(self, name: str) -> Dataset:
        try:
            return self.published().get(name=name)
        except Dataset.DoesNotExist:
            known = ", ".join(self.published().order_by("-pk").values_list("name", flat=True)[:10])
            hint = f"The latest are: {known}." if known else "Load one first."
            raise InputError(f"There is no dataset named {name!r}. {hint}") from None


class Dataset(models.Model):
    name = models.CharField(max_length=NAME_LENGTH)
    published = models.BooleanField(default=False, help_text="Hidden until its job has written all of it.")
    parent = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="children")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, blank=True, related_name="dataset")
    generator = models.CharField(max_length=50, blank=True)
    settings = models.JSONField(default=dict, blank=True, help_text="How it was loaded or generated.")
    summary = models.JSONField(default=dict, blank=True, help_text="What was skipped or dropped on the way.")
    credit = models.TextField(blank=True)
    passages = models.ManyToManyField(Passage, related_name="datasets", blank=True)
    questions = models.ManyToManyField(Question, related_name="datasets", blank=True)
    # Counted once, at publishing, so that no list has to count rows.
    passage_count = models.PositiveIntegerField(default=0)
    question_count = models.PositiveIntegerField(default=0)
    sample_count = models.PositiveIntegerField(default=0)
    correct_count = models.PositiveIntegerField(default=0)
    incorrect_count = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    objects = DatasetQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["name"], condition=models.Q(published=True), name="one_dataset_a_name")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:corpus_dataset_change", args=[self.pk])

    @property
    def size(self) -> str:
        counts = {"passage": self.passage_count, "question": self.question_count, "sample": self.sample_count}
        parts = ", ".join(counted(count, noun) for noun, count in counts.items() if count) or "nothing"
        if self.correct_count or self.incorrect_count:
            return f"{parts} ({self.correct_count:,} correct, {self.incorrect_count:,} incorrect)"
        return parts


class Sample(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="samples", db_index=False)
    question = models.ForeignKey(Question, models.PROTECT, related_name="samples")
    candidate = models.TextField(blank=True)
    label = models.CharField(max_length=10, choices=Label, blank=True, help_text="What its source claims.")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.IMPORTED)
    method = models.CharField(max_length=100, blank=True, help_text="How it was generated.")
    score = models.FloatField(null=True, blank=True, help_text="Screening's confidence in the label, from 0 to 1.")
    reference_words = models.PositiveIntegerField(default=0, help_text="The length of its reference answer.")
    split = models.CharField(max_length=10, choices=Split, blank=True, help_text="The side that its source gave it.")
    extra = models.JSONField(default=dict, blank=True, help_text="Other columns. Validators never see them.")

    class Meta:
        # With the id in it, PostgreSQL too finds a page of one dataset without walking past the others.
        indexes = [models.Index(fields=["dataset", "id"], name="samples_in_order")]

    def __str__(self) -> str:
        return self.candidate

    @property
    def extra_columns(self) -> list[tuple[str, object]]:
        """For templates, in which `extra.items` would find a user's column named "items"."""
        return list(self.extra.items())


class Checkpoint(models.Model):
    """A model trained here."""

    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    kind = models.CharField(max_length=30)
    folder = models.TextField(help_text="Relative to the home, so that the home can move.")
    parent = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="children")
    base = models.TextField(blank=True, help_text="The model that it started from.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="checkpoints")
    details = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return settings.HOME / self.folder
