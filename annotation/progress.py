"""How far a study has come, from running totals: as quick for a million samples as for ten."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max

from annotation import gold
from annotation.models import Assignment, Invitation, Item, Participant, Study


@dataclass(frozen=True)
class Standing:
    participant: Participant
    held: int
    test: gold.Score | None
    checks: gold.Score | None
    link_expires_at: datetime | None

    @property
    def seconds_per_item(self) -> float | None:
        answered = self.participant.answered
        return self.participant.seconds / answered if answered and self.participant.seconds else None


@dataclass(frozen=True)
class Progress:
    study: Study
    validators: list[Standing]
    awaiting_ruling: int

    @property
    def judged(self) -> int:
        return sum(row.participant.counted for row in self.validators)

    @property
    def complete(self) -> bool:
        """Every planned judgment is in. Items that are only leased do not count."""
        return self.judged >= self.study.planned

    @property
    def simulated(self) -> bool:
        return any(row.participant.validator.simulated for row in self.validators)

    @property
    def uninvited(self) -> bool:
        """Someone who was named has work, and no link to reach it by."""
        linked = [row.participant.pk for row in self.validators if row.link_expires_at]
        return (
            self.study.state != Study.State.CLOSED
            and self.study.participants.invitable().exclude(pk__in=linked).exists()
        )

    @property
    def obstacle(self) -> str:
        """Why the study cannot finish with the people that it has, if it cannot."""
        study = self.study
        if self.complete or study.state == Study.State.CLOSED or study.open_token_hash:
            return ""
        people = [row.participant for row in self.validators]
        active = [person for person in people if person.status == Participant.Status.ACTIVE]
        if study.plan == Study.Plan.SETS:
            for seat, own in ((1, "I"), (2, "II")):
                size = study.summary["sets"][own] + study.summary["sets"]["III"]
                left = size - sum(person.counted for person in people if person.seat == seat)
                if left and all(person.seat != seat for person in active):
                    return f"Nobody is working on Set {own}. Resume or replace its validator."
            return ""
        room = sum(
            min(study.item_count - person.counted, max(study.quota - person.done, 0))
            if study.quota
            else study.item_count - person.counted
            for person in active
        )
        contributors = sum(bool(person.counted) for person in people if person not in active)
        if room < study.planned - self.judged or len(active) + contributors < study.summary["overlap"]:
            return "The active validators cannot give all the judgments that are left. Add more."
        return ""


def progress_of(study: Study) -> Progress:
    participants = list(study.participants.select_related("validator").order_by("pk"))
    leases = Assignment.objects.leased().filter(participant__study=study)
    held = dict(leases.values_list("participant").annotate(Count("pk")))
    links = Invitation.objects.usable().filter(participant__study=study)
    expiry = dict(links.values_list("participant").annotate(Max("expires_at")))
    tests, checks = gold.scores(study, Item.Role.TEST), gold.scores(study, Item.Role.CHECK)
    rows = [
        Standing(
            person,
            held.get(person.pk, 0),
            tests.get(person.validator_id),
            checks.get(person.validator_id),
            expiry.get(person.pk),
        )
        for person in participants
    ]
    return Progress(study, rows, study.items.awaiting_ruling().count())
