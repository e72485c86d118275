"""A study's life: create, pause, close, reopen."""

import secrets
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, connection, transaction
from django.db.models import Count, Exists, OuterRef, Sum
from django.utils import timezone

from annotation import assignment, people, queries, rubrics
from annotation.design import Design
from annotation.drawing import Draw, draw
from annotation.models import Assignment, Judgment, Participant, Study
from annotation.models.keys import opaque_key
from annotation.signals import study_closed
from corpus.datasets import clean_name
from engines.errors import InputError

BATCH = 2000  # items to a transaction: labelling in other studies waits for one batch at most


def check_name(name: str) -> str:
    name = clean_name(name)
    if Study.objects.published().filter(name=name).exists():
        raise InputError(f'There is already a study named "{name}".')
    return name


def preview_study(design: Design) -> Draw:
    """The draw that `create_study` would store, or the error that it would raise."""
    check_name(design.name)
    for name in design.validators:
        people.find_validator(name, simulated=design.simulated)
    return draw(design)


def create_study(design: Design) -> Study:
    """Draw the samples, seat the validators and open the study."""
    drawn = preview_study(design)
    abandoned = timezone.now() - timedelta(days=1)  # by a process that was killed
    for old in Study.objects.filter(state="draft", imported=False, created_at__lt=abandoned):
        _discard(old)

    study = Study.objects.create(
        name=check_name(design.name),
        plan=design.plan,
        seed=design.seed,
        summary=drawn.summary,
        item_count=drawn.summary["samples"],
        planned=drawn.planned,
        show_claimed_label=design.show_claimed_label,
        consent=design.consent.strip(),
        lease_minutes=design.lease_minutes,
        quota=design.quota,
        pass_mark=design.pass_mark,
        check_every=design.check_every if design.checks else 0,
        max_participants=design.max_participants,
        completion_code=design.completion_code or secrets.token_hex(4).upper(),
    )
    try:
        rubrics.revise_rubric(study, design.rubric or rubrics.DEFAULT)
        _store_items(study, drawn)
        with transaction.atomic():
            study.datasets.set([source.dataset for source, _ in drawn.sources])
            for number, name in enumerate(design.validators, start=1):
                Participant.objects.create(
                    study=study,
                    validator=people.validator_named(name, simulated=design.simulated),
                    seat=number if design.plan == Study.Plan.SETS else None,
                )
            _publish(study, Study.State.OPEN)
    except BaseException:
        _discard(study)
        raise
    return study


def dependants(study: Study) -> list[str]:
    """What keeps a study from being deleted, in words."""
    # From its validators' judgments, not from its items, of which there may be a million.
    theirs = Judgment.objects.filter(validator__in=study.participants.values("validator"))
    judgments = theirs.filter(Exists(study.items.filter(pk=OuterRef("item"))))
    kept = {"judgments": judgments.count(), "rulings": study.rulings.count()}
    return [f"{count:,} {what}" for what, count in kept.items() if count]


def delete_study(study: Study) -> None:
    """Hide it and end its links at once, then remove its items without holding up other studies."""
    with transaction.atomic():
        queries.lock_study(study.pk)
        if kept := dependants(study):
            raise InputError(f'"{study}" has {" and ".join(kept)}, and cannot be deleted.')
        study.participants.all().delete()
        Study.objects.filter(pk=study.pk).update(state=Study.State.DRAFT)
        transaction.on_commit(lambda: _discard(study))


def _discard(draft: Study) -> None:
    draft.participants.all().delete()
    sql = "DELETE FROM annotation_item WHERE id IN (SELECT id FROM annotation_item WHERE study_id = %s LIMIT %s)"
    with connection.cursor() as cursor:
        while draft.items.exists():
            cursor.execute(sql, [draft.pk, BATCH])
    draft.delete()


def _store_items(study: Study, drawn: Draw) -> None:
    def rows() -> Iterator[tuple[object, ...]]:
        picked = bool(drawn.design.picked)
        for position, (sample_id, name, needed) in enumerate(drawn.items(), start=1):
            yield sample_id, opaque_key(), "sample", name, picked, position, needed, needed, "", ""
        for sample_id, role, expected, feedback, _ in drawn.gold:
            yield sample_id, opaque_key(), role, "", True, 0, 0, 0, expected, feedback

    # Five times as fast as bulk_create, which matters from 100,000 samples up.
    sql = f"""INSERT INTO annotation_item (study_id, disputed, sample_id, key, role, "set", picked,
                                           position, needed, vacant, expected, feedback)
              VALUES ({study.pk}, FALSE, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)"""
    pending = rows()
    while batch := list(islice(pending, BATCH)):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(sql, batch)  # type: ignore[arg-type]


def _publish(study: Study, state: str) -> None:
    study.state = state
    try:
        with transaction.atomic():
            study.save()
    except IntegrityError:
        raise InputError(f'There is already a study named "{study.name}".') from None


def publish_imported(study: Study) -> None:
    """Derive a draft's participants, totals and disputes from its judgments, and close it."""
    item_ids = list(study.items.values_list("pk", flat=True))
    for start in range(0, len(item_ids), BATCH):
        queries.review_disputes(item_ids[start : start + BATCH])
    counted = Judgment.objects.counted().filter(item__study=study)
    totals = list(counted.order_by("validator").values_list("validator").annotate(Count("pk")))
    study.item_count = study.items.planned().count()
    study.planned = study.items.planned().aggregate(total=Sum("needed"))["total"] or 0
    study.closed_at = timezone.now()
    with transaction.atomic():
        Participant.objects.bulk_create(
            Participant(study=study, validator_id=pk, counted=count, done=count, answered=count) for pk, count in totals
        )
        _publish(study, Study.State.CLOSED)


def set_state(study: Study, state: str) -> Study:
    """Pause, close, or open again. Asking for the state that it is in does nothing."""
    with transaction.atomic():
        current = queries.lock_study(study.pk)
        if current.state != state:
            if current.imported:
                raise InputError("This study's judgments were made elsewhere: it stays closed.")
            current.state = state
            current.closed_at = timezone.now() if state == Study.State.CLOSED else None
            current.save(update_fields=["state", "closed_at"])
            if state == Study.State.CLOSED:
                held = Assignment.objects.leased().filter(participant__study=current)
                assignment.release(current, held)
                transaction.on_commit(lambda: study_closed.send(Study, study=current))
    study.state, study.closed_at = current.state, current.closed_at
    return study


def close_study(study: Study) -> Study:
    return set_state(study, Study.State.CLOSED)


SETTINGS = ("consent", "lease_minutes", "quota", "pass_mark", "max_participants", "completion_code")


def change_settings(study: Study, *, rubric: str | None = None, **changes: Any) -> Study:
    """Change any of SETTINGS. The draw, the plan and blindness are fixed, so that reports stay true."""
    if study.imported:
        raise InputError("This study's judgments were made elsewhere: it has no settings.")
    with transaction.atomic():
        study = queries.lock_study(study.pk)
        for name, value in changes.items():
            setattr(study, name, value)
        if study.quota is not None and (study.plan == Study.Plan.SETS or study.quota < 1):
            raise InputError("A limit per person is for a pool, and is at least 1.")
        try:
            study.full_clean()
        except ValidationError as error:
            raise InputError(error.messages[0]) from None
        study.save(update_fields=SETTINGS)
        if rubric is not None:
            rubrics.revise_rubric(study, rubric)
    return study
