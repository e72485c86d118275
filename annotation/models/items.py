from django.db import models
from django.db.models import Exists, F, OuterRef, Q

from annotation.models.judgments import Ruling
from annotation.models.keys import opaque_key


class ItemQuerySet(models.QuerySet["Item"]):
    def planned(self) -> ItemQuerySet:
        """The samples under study, without gold items of any kind."""
        return self.filter(role=Item.Role.SAMPLE)

    def gold(self) -> ItemQuerySet:
        return self.filter(position=0)

    def awaiting_ruling(self) -> ItemQuerySet:
        """Disputed samples with no ruling yet.

        While a verdict on one is still to come it is held back: that verdict may be the
        researcher's own, and adjudication shows everyone else's.
        """
        pending = Assignment.objects.leased().filter(item=OuterRef("pk"))
        return self.filter(
            Q(study__state="closed") | Q(vacant=0) & ~Exists(pending),
            ~Exists(Ruling.objects.final().filter(sample=OuterRef("sample"))),
            disputed=True,
        )


class Item(models.Model):
    """A sample in a study."""

    class Role(models.TextChoices):
        SAMPLE = "sample"
        PRACTICE = "practice"
        TEST = "test", "Qualification test"
        CHECK = "check", "Hidden check"

    class Set(models.TextChoices):
        FIRST = "I", "Set I"
        SECOND = "II", "Set II"
        BOTH = "III", "Set III"

    study = models.ForeignKey("Study", models.CASCADE, related_name="items", db_index=False)
    sample = models.ForeignKey("corpus.Sample", models.PROTECT, related_name="items")
    key = models.CharField(max_length=20, unique=True, default=opaque_key, editable=False)
    role = models.CharField(max_length=8, choices=Role, default=Role.SAMPLE)
    set = models.CharField(max_length=3, choices=Set, blank=True)  # empty in a pool
    # Chosen for a reason, not drawn at random: it says nothing about its dataset's error rate.
    picked = models.BooleanField(default=False)
    position = models.PositiveIntegerField(default=1)  # shuffled, from 1; gold items have 0
    needed = models.PositiveSmallIntegerField(default=1)  # judgments that the plan asks for
    vacant = models.SmallIntegerField(default=0)  # of those, neither leased nor judged
    disputed = models.BooleanField(default=False)  # counted verdicts differ, or one doubts

    expected = models.CharField("right verdict", max_length=9, blank=True)  # gold items only
    feedback = models.TextField(blank=True, help_text="Shown after a practice item is answered.")

    objects = ItemQuerySet.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["study", "sample"], name="item_once"),
            models.CheckConstraint(condition=Q(vacant__gte=0, vacant__lte=F("needed")), name="item_never_overfilled"),
            models.CheckConstraint(
                condition=Q(role="sample", position__gt=0) | ~Q(role="sample") & Q(position=0),
                name="item_gold_has_no_position",
            ),
        )
        indexes = (
            models.Index(fields=["study", "position"], condition=Q(vacant__gt=0), name="item_queue"),
            models.Index(fields=["study", "role"], condition=Q(position=0), name="item_gold"),
            models.Index(fields=["study", "id"], condition=Q(disputed=True), name="item_disputed"),
        )

    def __str__(self) -> str:
        return self.key


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def leased(self) -> AssignmentQuerySet:
        return self.filter(state=Assignment.State.LEASED)

    def live(self) -> AssignmentQuerySet:
        return self.exclude(state=Assignment.State.RELEASED)


class Assignment(models.Model):
    """An item given to a participant. Leased and judged ones fill a place in the plan."""

    class State(models.TextChoices):
        LEASED = "leased"
        JUDGED = "judged"
        RELEASED = "released"  # taken back: the place is someone else's to fill

    item = models.ForeignKey(Item, models.CASCADE, related_name="assignments", db_index=False)
    participant = models.ForeignKey("Participant", models.CASCADE, related_name="assignments", db_index=False)
    state = models.CharField(max_length=8, choices=State, default=State.LEASED)
    seat = models.PositiveSmallIntegerField(null=True, blank=True)  # the participant's
    revision = models.PositiveIntegerField(default=0)  # judgments received
    newest = models.DateTimeField(null=True, blank=True)  # when the newest of them was made

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["item", "participant"], name="assignment_once"),
            models.UniqueConstraint(
                fields=["item", "seat"],
                condition=Q(state__in=["leased", "judged"], seat__isnull=False),
                name="assignment_seat",
            ),
        )
        indexes = (models.Index(fields=["participant", "state"], name="assignment_held"),)

    def __str__(self) -> str:
        return f"{self.item} for {self.participant}"
