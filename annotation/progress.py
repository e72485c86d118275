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
    share: int | None  # in Set I/II/III, the judgments that are theirs to make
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
        if self.complete or study.state == Study.State.CLOSED:
            return ""
        people = [row.participant for row in self.validators]
        active = [person for person in people if person.status == Participant.Status.ACTIVE]
        if study.plan == Study.Plan.SETS:
            for seat, own in ((1, "I"), (2, "II")):
                left = study.seat_size(seat) - sum(person.counted for person in people if person.seat == seat)
                if left and all(person.seat != seat for person in active):
                    return f"Nobody is working on Set {own}. Resume or replace its validator."
            return ""
        if study.open_token_hash:
            if sum(person.takes_a_place for person in people) < study.max_participants:
                return ""
            return (
                "The open link is full. If people have dropped out, raise its limit in the settings: "
                "the judgments that they leave can only be made by others."
            )
        # Past the last item with nothing leased, nothing will come back to them.
        leased = any(row.held for row in self.validators)
        able = [person for person in active if leased or person.cursor < study.item_count]
        room = sum(
            min(study.item_count - person.counted, max(study.quota - person.done, 0))
            if study.quota
            else study.item_count - person.counted
            for person in able
        )
        contributors = sum(bool(person.counted) for person in people if person.status != Participant.Status.ACTIVE)
        if room < study.planned - self.judged or len(active) + contributors < study.summary["overlap"]:
            return "The active validators cannot give all the judgments that are left. Add more."
        return ""


def _share(study: Study, person: Participant, everyone: list[Participant]) -> int | None:
    if person.seat is None or not person.is_seated:
        return None
    before = sum(other.counted for other in everyone if other.seat == person.seat and other != person)
    return study.seat_size(person.seat) - before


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
            _share(study, person, participants),
            tests.get(person.validator_id),
            checks.get(person.validator_id),
            expiry.get(person.pk),
        )
        for person in participants
    ]
    return Progress(study, rows, study.items.awaiting_ruling().count())
