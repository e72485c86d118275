from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.keys import opaque_key
from engines.errors import InputError


class Validator(models.Model):
    """A person who judges samples, in any number of studies."""

    name = models.CharField(max_length=200, unique=True)
    simulated = models.BooleanField(
        default=False, help_text="A program standing in for a person. Marked wherever it appears."
    )
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="validator",
        help_text="The researcher's account, if this validator is one.",
    )
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.name} (simulated)" if self.simulated else self.name


class ParticipantQuerySet(models.QuerySet["Participant"]):
    def invitable(self) -> ParticipantQuerySet:
        """The people whom the researcher named and who still have work."""
        named = self.filter(status=Participant.Status.ACTIVE, from_open_link=False, validator__simulated=False)
        return named.select_related("validator", "study").order_by("pk")

    def named(self, name: str) -> Participant:
        participant = self.filter(validator__name__iexact=name.strip()).first()
        if participant is None:
            raise InputError(f'There is no validator named "{name}" in this study.')
        return participant


class Participant(models.Model):
    """A validator's part in one study."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        PAUSED = "paused"  # gets no work; their judgments count
        REPLACED = "replaced"  # another has their seat; their judgments count
        EXCLUDED = "excluded"  # their judgments are kept and do not count
        FAILED = "failed", "Failed the test"

    study = models.ForeignKey("Study", models.CASCADE, related_name="participants", db_index=False)
    validator = models.ForeignKey(Validator, models.PROTECT, related_name="participations")
    key = models.CharField(max_length=20, unique=True, default=opaque_key, editable=False)
    status = models.CharField(max_length=8, choices=Status, default=Status.ACTIVE)
    # 1 judges Sets I and III, 2 judges Sets II and III. None in a pool.
    seat = models.PositiveSmallIntegerField(null=True, blank=True)
    from_open_link = models.BooleanField(default=False)
    consented_at = models.DateTimeField(null=True, blank=True)
    consent = models.TextField(blank=True)  # the words they agreed to
    qualified = models.BooleanField(default=False)  # past practice and the test
    active_at = models.DateTimeField(null=True, blank=True)  # their leases run from here

    # No item at or before this position is left for them, so finding the next one does not
    # walk past everything that they have already judged.
    cursor = models.IntegerField(default=0)
    # Running totals, so that no page has to count a large study.
    dealt = models.PositiveIntegerField(default=0)  # items ever leased; paces hidden checks
    counted = models.PositiveIntegerField(default=0)  # judgments that count
    done = models.PositiveIntegerField(default=0)  # progress as they see it, with hidden checks
    answered = models.PositiveIntegerField(default=0)  # items ever answered, whatever came of it
    seconds = models.FloatField(default=0)  # spent on those

    created_at = models.DateTimeField(auto_now_add=True)

    objects = ParticipantQuerySet.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["study", "validator"], name="participant_once"),
            models.UniqueConstraint(
                fields=["study", "seat"],
                condition=Q(status__in=["active", "paused"]),
                name="participant_seat",
            ),
        )

    def __str__(self) -> str:
        return str(self.validator)

    @property
    def is_seated(self) -> bool:
        """Still part of the study: a verdict that arrives from them now can count."""
        return self.status in (self.Status.ACTIVE, self.Status.PAUSED)

    @property
    def takes_a_place(self) -> bool:
        """Counts towards the most people that the open link admits."""
        return self.from_open_link and self.status not in (self.Status.EXCLUDED, self.Status.FAILED)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> InvitationQuerySet:
        return self.filter(revoked_at=None, expires_at__gt=timezone.now())


class Invitation(models.Model):
    """A link that opens one participant's work. Using it does not use it up."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="invitations")
    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Invitation for {self.participant}"
