"""Adding, pausing, excluding and replacing a study's validators. No judgment is ever deleted."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation import assignment, queries
from annotation.models import Assignment, Item, Judgment, Participant, Study, Validator
from corpus.datasets import clean_name
from engines.errors import InputError

Status = Participant.Status


def find_validator(name: str, *, simulated: bool = False) -> Validator | None:
    """The validator of this name, in any case: "ana" and "Ana" are one person, with one vote."""
    validator = Validator.objects.filter(name__iexact=clean_name(name)).order_by("pk").first()
    if validator and validator.simulated != simulated:
        kind = "a simulated validator" if validator.simulated else "a person"
        raise InputError(f'"{validator.name}" is {kind}. Choose another name.')
    return validator


def validator_named(name: str, *, simulated: bool = False) -> Validator:
    return (
        find_validator(name, simulated=simulated)
        or Validator.objects.get_or_create(name=clean_name(name), simulated=simulated)[0]
    )


def add_validator(study: Study, name: str, *, replaces: Participant | None = None) -> Participant:
    """Add someone to a pool, or give them what is left of another's work."""
    with transaction.atomic():
        study = queries.lock_study(study.pk)
        if study.imported:
            raise InputError("This study's judgments were made elsewhere: nobody can be added.")
        validator = validator_named(name)
        if study.participants.filter(validator=validator).exists():
            raise InputError(f'"{validator}" is already in this study.')
        seat = None
        if replaces is not None:
            seat = replaces.seat
            replaces.refresh_from_db()
            if replaces.is_seated:
                set_status(replaces, Status.REPLACED)
            _check_seat_is_free(study, seat)
        elif study.plan == Study.Plan.SETS:
            raise InputError("Set I/II/III has two validators. Replace one of them instead.")
        return Participant.objects.create(study=study, validator=validator, seat=seat)


def _name_of(user: User) -> str:
    """A researcher judges under their user name, unless their account has a validator."""
    return Validator.objects.filter(user=user).values_list("name", flat=True).first() or user.get_username()


def may_judge(study: Study, user: User) -> bool:
    return study.plan == Study.Plan.POOL or study.participants.filter(validator__name__iexact=_name_of(user)).exists()


def join_as_researcher(study: Study, user: User) -> Participant:
    """The researcher's own part in a study."""
    name = _name_of(user)
    participant = study.participants.filter(validator__name__iexact=name).first()
    if participant is None:
        if study.plan == Study.Plan.SETS:
            raise InputError(f'Both seats are taken. To judge one of them, replace its validator with "{name}".')
        participant = add_validator(study, name)
    Validator.objects.filter(pk=participant.validator_id, user=None).update(user=user)
    return participant


def set_status(participant: Participant, status: str) -> Participant:
    """Their unjudged items go back to the study; on exclusion, their judged ones too."""
    with transaction.atomic():
        current = queries.lock_participant(participant.pk, participant.study_id)
        if current.status == status:
            return current
        if status in (Status.ACTIVE, Status.PAUSED) and not current.is_seated:
            _check_seat_is_free(current.study, current.seat)
        if status != Status.ACTIVE:
            assignment.release(current.study, current.assignments.leased())
        if status == Status.EXCLUDED:
            _withdraw_judgments(current)
        elif current.status == Status.EXCLUDED:
            _restore_judgments(current)
        if current.status == Status.FAILED and status == Status.ACTIVE:
            current.qualified = True  # the researcher overrules the test
        current.status = status
        current.cursor = 0
        current.save()
    return current


def _check_seat_is_free(study: Study, seat: int | None) -> None:
    seated = study.participants.filter(status__in=[Status.ACTIVE, Status.PAUSED])
    if seat is not None and (holder := seated.filter(seat=seat).first()):
        raise InputError(f'That seat now belongs to "{holder}".')


def _judgments_of(participant: Participant) -> QuerySet[Judgment]:
    return Judgment.objects.filter(validator=participant.validator_id, item__study=participant.study)


def _withdraw_judgments(participant: Participant) -> None:
    counted = _judgments_of(participant).filter(standing=Judgment.Standing.COUNTED)
    disputed = list(counted.filter(item__disputed=True).values_list("item", flat=True))
    counted.update(standing=Judgment.Standing.EXCLUDED)
    judged = participant.assignments.live().filter(item__role=Item.Role.SAMPLE)
    assignment.release(participant.study, judged)
    _review(disputed)
    participant.done = max(participant.done - participant.counted, 0)
    participant.counted = 0


def _restore_judgments(participant: Participant) -> None:
    """Each counts again if its place is still free, and is surplus if not."""
    excluded = _judgments_of(participant).filter(standing=Judgment.Standing.EXCLUDED)
    # What they changed while excluded is surplus, and the verdict before it is no longer theirs.
    changed = participant.assignments.filter(item=OuterRef("item"), newest__gt=OuterRef("made_at"))
    candidates = excluded.filter(~Exists(changed)).values_list("item", flat=True)
    imported = participant.study.imported
    restored = [pk for pk in list(candidates) if imported or assignment.retake(participant, pk)]
    for start in range(0, len(restored), 2000):
        batch = restored[start : start + 2000]
        excluded.filter(item__in=batch).update(standing=Judgment.Standing.COUNTED)
        participant.assignments.filter(item__in=batch).update(state=Assignment.State.JUDGED)
    excluded.update(standing=Judgment.Standing.SURPLUS)
    _review(restored)
    participant.done += len(restored)
    participant.counted = len(restored)


def _review(item_ids: list[int]) -> None:
    for start in range(0, len(item_ids), 2000):
        queries.review_disputes(item_ids[start : start + 2000])
