"""Items whose right verdict is known: practice, the qualification test and hidden checks."""

from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Q

from annotation.models import Assignment, Item, Judgment, Participant, Study


class Score(NamedTuple):
    right: int
    answered: int


def entry_items_left(participant: Participant) -> list[int]:
    """The practice items, then the test items, that the participant has yet to answer."""
    answered = participant.assignments.filter(item=OuterRef("pk"), state=Assignment.State.JUDGED)
    items = participant.study.items.gold().exclude(role=Item.Role.CHECK).filter(~Exists(answered))
    return list(items.order_by("role", "key").values_list("pk", flat=True))


def checks_left(participant: Participant, limit: int) -> list[int]:
    seen = participant.assignments.live().filter(item=OuterRef("pk"))
    items = participant.study.items.gold().filter(~Exists(seen), role=Item.Role.CHECK)
    return list(items.order_by("key").values_list("pk", flat=True)[:limit])


def sit_test(participant: Participant) -> bool:
    """Mark a finished qualification test. Without one, everybody passes."""
    study = participant.study
    score = scores(study, Item.Role.TEST).get(participant.validator_id)
    if score and score.right / score.answered < study.pass_mark:
        participant.status = Participant.Status.FAILED
    else:
        participant.qualified = True
    participant.save(update_fields=["status", "qualified"])
    return participant.qualified


def scores(study: Study, role: str) -> dict[int, Score]:
    """Each validator's results on the gold items of one role, by validator id."""
    rows = (
        Judgment.objects.filter(item__in=study.items.gold().filter(role=role), standing=Judgment.Standing.GOLD)
        .values_list("validator")
        .annotate(right=Count("pk", filter=Q(verdict=F("item__expected"))), answered=Count("pk"))
    )
    return {validator: Score(right, answered) for validator, right, answered in rows}
