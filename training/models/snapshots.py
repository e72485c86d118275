"""Frozen training sets, and the record of which side each piece of text belongs to."""

from django.db import models
from django.urls import reverse

from engines.errors import InputError


class Side(models.TextChoices):
    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


class Split(models.TextChoices):
    QUESTIONS = "questions", "new questions"
    ANSWERS = "answers", "new answers to known questions"


class LabelSource(models.TextChoices):
    IMPORTED = "imported", "Imported"
    GENERATED = "generated", "Claimed by the generator"
    CONSENSUS = "consensus", "Validators' consensus"
    RULING = "ruling", "Ruling"


class SnapshotQuerySet(models.QuerySet["Snapshot"]):
    def published(self) -> SnapshotQuerySet:
        return self.filter(published=True)

    def named(self, name: str) -> Snapshot:
        snapshot = self.published().filter(name=name).first()
        if snapshot is None:
            raise InputError(f"There is no snapshot named {name!r}.")
        return snapshot


class Snapshot(models.Model):
    name = models.CharField(max_length=200)
    published = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, blank=True, related_name="+")
    datasets = models.ManyToManyField("corpus.Dataset", related_name="snapshots")
    split = models.CharField("tests on", max_length=10, choices=Split, default=Split.QUESTIONS)
    settings = models.JSONField(default=dict)
    summary = models.JSONField(default=dict)
    train_count = models.PositiveIntegerField("train rows", default=0)
    validation_count = models.PositiveIntegerField("validation rows", default=0)
    test_count = models.PositiveIntegerField("test rows", default=0)

    objects = SnapshotQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(fields=["name"], condition=models.Q(published=True), name="snapshot_name")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("snapshot", args=[self.pk])


class SnapshotRow(models.Model):
    """A copy of one sample, which outlives the dataset that it came from."""

    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="rows", db_index=False)
    side = models.CharField(max_length=10, choices=Side)

    context = models.TextField(blank=True)
    question = models.TextField(blank=True)
    references = models.JSONField(help_text="A list of texts.")
    candidate = models.TextField(blank=True)
    label = models.CharField(max_length=9)
    reference_words = models.PositiveIntegerField(default=0)

    sample_id = models.BigIntegerField(null=True, help_text="The sample that was copied.")
    dataset = models.CharField(max_length=200, help_text="The name of the sample's dataset.")
    generator = models.CharField(max_length=100, blank=True, help_text="Blank when imported.")
    method = models.CharField(max_length=200, blank=True)
    claimed_label = models.CharField(max_length=9, blank=True)
    label_source = models.CharField(max_length=10, choices=LabelSource)
    human = models.BooleanField(default=False, help_text="People gave the label: the source's own, or real validators.")
    random = models.BooleanField(default=False, help_text="Imported with a label, or judged after a random draw.")
    simulated = models.BooleanField(default=False, help_text="The label rests on simulated validators.")

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["snapshot", "side", "id"], name="snapshot_row_side")]
        constraints = [
            models.CheckConstraint(condition=models.Q(label__in=["correct", "incorrect"]), name="snapshot_row_label"),
            models.CheckConstraint(
                condition=models.Q(human=False) | models.Q(simulated=False),
                name="snapshot_row_not_human_and_simulated",
            ),
        ]

    def __str__(self) -> str:
        return self.candidate


class KeySide(models.Model):
    """The side of a passage, question, reference or sample, by hash. Rows are only ever added.

    They outlive snapshots and datasets, because a grader remembers what it was trained on.
    """

    key = models.BigIntegerField(primary_key=True, db_column="id")
    side = models.CharField(max_length=10, choices=Side)

    def __str__(self) -> str:
        return f"{self.key}: {self.side}"
