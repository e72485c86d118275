"""Recording verdicts, which may arrive twice, late, or out of order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.utils import timezone

from annotation import assignment, queries
from annotation.group_commit import GroupCommit
from annotation.models import Assignment, Item, Judgment, Participant, Study, Verdict
from annotation.models.keys import opaque_key

Standing = Judgment.Standing
State = Assignment.State
_writer = GroupCommit()

MAX_REVISIONS = 200  # of one item by one person, so that a link cannot fill the disk
LONGEST_LOOK = 120.0  # seconds; any longer was a break, and would swamp the mean
STANDING_BY_ROLE: dict[str, str] = {
    Item.Role.SAMPLE: Standing.COUNTED,
    Item.Role.PRACTICE: Standing.PRACTICE,
    Item.Role.TEST: Standing.GOLD,
    Item.Role.CHECK: Standing.GOLD,
}


@dataclass(frozen=True)
class Submission:
    """A verdict on its way in. An empty one takes the previous verdict back."""

    item: str
    verdict: str
    key: str = field(default_factory=opaque_key)
    made_at: datetime = field(default_factory=timezone.now)
    note: str = ""
    flagged: bool = False
    seconds: float | None = None
    rubric_version: int | None = None


@dataclass(frozen=True)
class Desk:
    """Where a participant stands after an exchange."""

    participant: Participant
    queue: list[str]  # the keys of the items to judge next
    refused: list[str]  # the keys of the submissions that were not stored


def exchange(participant_id: int, study_id: int, submissions: Sequence[Submission] = ()) -> Desk:
    """Store these verdicts and lease what comes next, in one transaction."""
    return _writer.run(lambda: _exchange(participant_id, study_id, submissions))


def _exchange(participant_id: int, study_id: int, submissions: Sequence[Submission]) -> Desk:
    participant = queries.lock_participant(participant_id, study_id)
    refused = [sent.key for sent in submissions if not _record(participant, sent)]
    queue = assignment.top_up(participant) if _is_working(participant) else []
    participant.active_at = timezone.now()
    queries.save_progress(participant)
    if submissions and participant.status == Participant.Status.PAUSED:
        assignment.release(participant.study, participant.assignments.leased())  # after an undo
    return Desk(participant, queue, refused)


def _is_working(participant: Participant) -> bool:
    return (
        participant.study.state == Study.State.OPEN
        and participant.status == Participant.Status.ACTIVE
        and not needs_consent(participant)
    )


def needs_consent(participant: Participant) -> bool:
    return bool(participant.study.consent) and not participant.consent


def give_consent(participant: Participant) -> None:
    Participant.objects.filter(pk=participant.pk, consent="").update(
        consented_at=timezone.now(), consent=participant.study.consent
    )


def _record(participant: Participant, sent: Submission) -> bool:
    """Store one submission, once. False if the item was never this participant's."""
    now = timezone.now()
    made_at = min(sent.made_at, now)  # a clock that runs ahead must not win every later change
    held = queries.held(participant, sent.item, made_at)
    if held is None:
        return False
    if held.revision:
        earlier = Judgment.objects.filter(item=held.item_id, validator=participant.validator_id)
        if earlier.filter(key=sent.key).exists():
            return True
        if held.revision >= MAX_REVISIONS:
            return False
    elif held.role in (Item.Role.SAMPLE, Item.Role.CHECK):
        participant.answered += 1
        participant.seconds += min(sent.seconds or 0, LONGEST_LOOK)

    verdict = Verdict.DOUBTFUL.value if sent.flagged and sent.verdict else sent.verdict
    state = held.state
    standing: str
    if held.has_newer:
        standing = Standing.SUPERSEDED
    elif _has_place(participant, held, verdict):
        standing = STANDING_BY_ROLE[held.role]
        if held.revision:
            earlier.filter(standing=standing).update(standing=Standing.SUPERSEDED)
        state = State.JUDGED if verdict else State.LEASED
    else:
        standing = Standing.SURPLUS

    version = participant.study.rubric_version
    queries.append(
        Judgment(
            item_id=held.item_id,
            validator_id=participant.validator_id,
            revision=held.revision + 1,
            key=sent.key,
            verdict=str(verdict),
            standing=str(standing if verdict else Standing.UNDONE),
            note=sent.note,
            flagged=sent.flagged and bool(verdict),
            rubric_version=min(sent.rubric_version or version, version),
            seconds=sent.seconds,
            made_at=made_at,
            received_at=now,
        )
    )
    queries.advance(held.id, state, None if held.has_newer else made_at)

    step = (state == State.JUDGED) - (held.state == State.JUDGED)
    if held.role in (Item.Role.SAMPLE, Item.Role.CHECK):
        participant.done += step
    if standing == Standing.COUNTED:
        participant.counted += step
        if held.needed > 1 or held.revision or verdict == Verdict.DOUBTFUL:
            queries.review_disputes([held.item_id])
    return True


def _has_place(participant: Participant, held: queries.Held, verdict: str) -> bool:
    """Whether a verdict that arrives now falls inside the plan."""
    study = participant.study
    if study.state == Study.State.CLOSED or not participant.is_seated:
        return False
    if held.role == Item.Role.TEST and participant.qualified:
        return False  # already marked
    if held.state != State.RELEASED:
        return True
    if not verdict:
        return False
    if study.quota and participant.done + len(queries.leased_keys(participant)) >= study.quota:
        return False
    return held.role != Item.Role.SAMPLE or assignment.retake(participant, held.item_id)
