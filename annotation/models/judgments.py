from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.keys import opaque_key


class Verdict(models.TextChoices):
    CORRECT = "correct"
    INCORRECT = "incorrect"
    DOUBTFUL = "doubtful"


class JudgmentQuerySet(models.QuerySet["Judgment"]):
    def counted(self) -> JudgmentQuerySet:
        """Each included validator's latest verdict on each sample of a study."""
        return self.filter(standing=Judgment.Standing.COUNTED)

    def left_out(self) -> JudgmentQuerySet:
        """All the others; `standing` says why."""
        return self.exclude(standing=Judgment.Standing.COUNTED)

    def left_out_counts(self) -> dict[str, int]:
        """How many were left out, by the reason in words."""
        counts = self.left_out().order_by("standing").values_list("standing")
        return {
            str(Judgment.Standing(standing).label): count for standing, count in counts.annotate(models.Count("pk"))
        }


class Judgment(models.Model):
    """One validator's verdict on one candidate. Changes append; only `standing` is ever updated."""

    class Standing(models.TextChoices):
        COUNTED = "counted", "counted"
        SUPERSEDED = "superseded", "changed later"
        UNDONE = "undone", "undo"
        SURPLUS = "surplus", "surplus"
        EXCLUDED = "excluded", "by an excluded validator"
        GOLD = "gold", "on a gold item"
        PRACTICE = "practice", "practice"

    item = models.ForeignKey("Item", models.PROTECT, related_name="judgments", db_index=False)
    validator = models.ForeignKey("Validator", models.PROTECT, related_name="judgments")
    revision = models.PositiveIntegerField(default=1)  # in order of arrival
    key = models.CharField(max_length=64, default=opaque_key)  # a resend has the same one
    verdict = models.CharField(max_length=9, choices=Verdict, blank=True)  # empty for an undo
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.COUNTED)
    note = models.TextField(blank=True)
    flagged = models.BooleanField(default=False)  # "this item is broken"; the verdict is doubtful
    rubric_version = models.PositiveIntegerField(null=True, blank=True)
    seconds = models.FloatField(null=True, blank=True)
    made_at = models.DateTimeField(default=timezone.now)  # the key press, on the server's clock
    received_at = models.DateTimeField(default=timezone.now)

    objects = JudgmentQuerySet.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["item", "validator", "key"], name="judgment_sent_once"),
            models.UniqueConstraint(
                fields=["item", "validator"],
                condition=Q(standing="counted"),
                name="judgment_counted_once",
            ),
            models.CheckConstraint(
                condition=Q(verdict__in=Verdict.values) | Q(verdict="") & ~Q(standing="counted"),
                name="judgment_verdict",
            ),
        )

    def __str__(self) -> str:
        return f"{self.validator}: {self.verdict or 'undo'}"


class RulingQuerySet(models.QuerySet["Ruling"]):
    def final(self) -> RulingQuerySet:
        """The ruling in force for each sample that has one. `doubtful` leaves it unresolved."""
        return self.filter(in_force=True)


class Ruling(models.Model):
    """A researcher's final word on a disputed sample. It never overwrites a judgment."""

    sample = models.ForeignKey("corpus.Sample", models.PROTECT, related_name="rulings")
    study = models.ForeignKey("Study", models.PROTECT, related_name="rulings")  # where it was made
    researcher = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="rulings"
    )
    key = models.CharField(max_length=64, default=opaque_key)
    verdict = models.CharField(max_length=9, choices=Verdict, blank=True)  # empty for an undo
    in_force = models.BooleanField(default=True)
    note = models.TextField(blank=True)
    made_at = models.DateTimeField(default=timezone.now)

    objects = RulingQuerySet.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["sample", "key"], name="ruling_sent_once"),
            models.UniqueConstraint(fields=["sample"], condition=Q(in_force=True), name="ruling_in_force_once"),
            models.CheckConstraint(
                condition=Q(verdict__in=Verdict.values) | Q(verdict="", in_force=False),
                name="ruling_verdict",
            ),
        )

    def __str__(self) -> str:
        return f"Ruling: {self.verdict or 'undo'}"
