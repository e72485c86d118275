"""Which grader serves, and how graders have scored. A grader itself is a checkpoint."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from corpus.models import Checkpoint

GRADER = "grader"


class PromotionQuerySet(models.QuerySet["Promotion"]):
    def current(self) -> Promotion | None:
        return self.filter(undone_at=None).select_related("checkpoint").order_by("-pk").first()


class Promotion(models.Model):
    """The latest one that was not rolled back names the serving grader."""

    checkpoint = models.ForeignKey(Checkpoint, models.PROTECT, null=True, help_text="None is the starter grader.")
    researcher = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    objects = PromotionQuerySet.as_manager()

    def __str__(self) -> str:
        return self.checkpoint.name if self.checkpoint else "starter"


class Evaluation(models.Model):
    job = models.OneToOneField("jobs.Job", models.SET_NULL, null=True, related_name="+")
    checkpoint = models.ForeignKey(Checkpoint, models.CASCADE, null=True, related_name="evaluations")
    grader = models.TextField()
    data = models.TextField(help_text="The name of the dataset or snapshot.")
    snapshot = models.ForeignKey("Snapshot", models.PROTECT, null=True, related_name="evaluations")
    report = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.grader} on {self.data}"

    def get_absolute_url(self) -> str:
        return reverse("evaluation", args=[self.pk])


class FollowUp(models.Model):
    """A study whose closing starts a fine-tuning."""

    study = models.OneToOneField("annotation.Study", models.CASCADE, related_name="+")
    order = models.JSONField(
        default=dict, help_text="The recipe, data and settings, where they are not the usual ones."
    )

    def __str__(self) -> str:
        return f"Train after {self.study}"
