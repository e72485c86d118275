from django.db import models
from django.db.models import Q
from django.urls import reverse

from annotation.models.keys import opaque_key
from engines.errors import InputError


class StudyQuerySet(models.QuerySet["Study"]):
    def with_judged(self) -> StudyQuerySet:
        """Adds `judged`, how many of the `planned` judgments are in, and `judged_simulated`, those by programs."""
        simulated = Q(participants__validator__simulated=True)
        return self.annotate(
            judged=models.Sum("participants__counted", default=0),
            judged_simulated=models.Sum("participants__counted", filter=simulated, default=0),
        )

    def published(self) -> StudyQuerySet:
        return self.exclude(state=Study.State.DRAFT)

    def named(self, name: str) -> Study:
        study = self.published().filter(name=name).first()
        if study is None:
            known = ", ".join(self.published().order_by("-pk").values_list("name", flat=True)[:10])
            raise InputError(f'There is no study named "{name}". Studies: {known or "none yet"}.')
        return study


class Study(models.Model):
    """Samples, validators, and the plan of who judges what."""

    class Plan(models.TextChoices):
        SETS = "sets", "Set I/II/III"
        POOL = "pool", "Pool"

    class State(models.TextChoices):
        DRAFT = "draft"  # hidden while its items are being written
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    name = models.CharField(max_length=200)
    key = models.CharField(max_length=20, unique=True, default=opaque_key, editable=False)
    plan = models.CharField(max_length=4, choices=Plan, default=Plan.SETS)
    state = models.CharField(max_length=6, choices=State, default=State.DRAFT)
    datasets = models.ManyToManyField("corpus.Dataset", related_name="studies")
    imported = models.BooleanField(default=False, help_text="The judgments were made elsewhere.")
    seed = models.PositiveIntegerField(default=0)
    # What was asked for and what was drawn: see annotation.drawing.Draw.summary.
    summary = models.JSONField(default=dict, blank=True)
    item_count = models.PositiveIntegerField("samples", default=0)
    planned = models.PositiveIntegerField("planned judgments", default=0)

    show_claimed_label = models.BooleanField(
        default=False,
        help_text="Tell validators what each sample claims to be, as the thesis did. "
        "It biases them towards agreeing, and reports say so.",
    )
    consent = models.TextField("consent text", blank=True, help_text="If given, validators must agree to it first.")
    lease_minutes = models.PositiveIntegerField(
        default=30, help_text="After this long without a verdict, others may take one's items."
    )
    quota = models.PositiveIntegerField(
        "most items per person", null=True, blank=True, help_text="For a pool. Empty: no limit."
    )
    pass_mark = models.FloatField(default=0.8, help_text="The share of the qualification test that must be right.")
    check_every = models.PositiveIntegerField(default=0, help_text="One item in this many is a hidden check. 0: none.")
    rubric_version = models.PositiveIntegerField(default=0, editable=False)

    open_token_hash = models.CharField(max_length=64, blank=True, editable=False)
    max_participants = models.PositiveIntegerField("most people through the open link", default=50)
    completion_code = models.CharField(
        max_length=100, blank=True, help_text="Shown to those who came by the open link and finish."
    )

    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True, blank=True)

    objects = StudyQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "studies"
        constraints = (
            models.UniqueConstraint(fields=["name"], condition=~Q(state="draft"), name="study_name"),
            models.CheckConstraint(
                condition=Q(pass_mark__gte=0, pass_mark__lte=1),
                name="study_pass_mark",
                violation_error_message="The pass mark is a share between 0 and 1.",
            ),
            models.CheckConstraint(
                condition=Q(lease_minutes__gte=1, lease_minutes__lte=525_600),
                name="study_lease",
                violation_error_message="A lease lasts between a minute and a year.",
            ),
        )

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("study-progress", args=[self.pk])

    def seat_size(self, seat: int) -> int:
        """The samples of the first or second validator in Set I/II/III."""
        sets = self.summary["sets"]
        return sets["I" if seat == 1 else "II"] + sets["III"]

    @property
    def rubric(self) -> Rubric | None:
        """The version in force. Imported studies have none."""
        return self.rubrics.order_by("-version").first()


class Rubric(models.Model):
    """One version of what validators are told that "correct" means. Edits add a version."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="rubrics", db_index=False)
    version = models.PositiveIntegerField()
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["study", "version"], name="rubric_version"),)

    def __str__(self) -> str:
        return f"Version {self.version}"
