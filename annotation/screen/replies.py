"""All that a validator's browser is ever told. What is not written here cannot unblind them."""

import time
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from annotation import assignment, judging, queries
from annotation.models import Assignment, Item, Judgment, Participant, Study

HISTORY_PAGE = 20
USUAL_SECONDS = 12.0  # the guess for an item, until a validator's own pace is known


def items(keys: Sequence[str], *, claimed: bool) -> list[dict[str, Any]]:
    return [_item(text, claimed) for text in queries.texts(keys)]


def _item(text: queries.Text, claimed: bool) -> dict[str, Any]:
    item: dict[str, Any] = {
        "key": text.key,
        "question": text.question,
        "references": list(dict.fromkeys(reference["text"] for reference in text.references)),
        "candidate": text.candidate,
        "context": _around_answer(text.context or "", text.references),
    }
    if claimed and text.role == Item.Role.SAMPLE:
        item["claimed"] = text.label
    if text.role == Item.Role.TEST:
        item["stage"] = "test"
    elif text.role == Item.Role.PRACTICE:
        item |= {"stage": "practice", "expected": text.expected, "feedback": text.feedback}
    return item


def _around_answer(context: str, references: list[dict[str, Any]]) -> list[str]:
    """The context before, of and after the answer. Cut here: JavaScript counts offsets differently."""
    for reference in references:
        answer, start = reference["text"], reference.get("offset")
        if start is None or not context.startswith(answer, start):
            start = context.find(answer)
        if answer and start >= 0:
            return [context[:start], answer, context[start + len(answer) :]]
    return [context, "", ""]


def now() -> int:
    return int(time.time() * 1000)


def desk(desk: judging.Desk, have: Collection[str]) -> dict[str, Any]:
    participant, study = desk.participant, desk.participant.study
    state = _state(desk)
    reply = {
        "state": state,
        "queue": desk.queue,
        "items": items([key for key in desk.queue if key not in have], claimed=study.show_claimed_label),
        "refused": desk.refused,
        "done": participant.done,
        "now": now(),
    }
    # Someone who is paid for the work is not kept waiting for items that may never come back.
    if participant.from_open_link and state in ("finished", "waiting", "closed") and _has_worked(participant):
        reply["completion_code"] = study.completion_code
    return reply


def _has_worked(participant: Participant) -> bool:
    """Practice and the test count: the samples may have run out while they sat them."""
    return bool(participant.answered) or participant.assignments.filter(state=Assignment.State.JUDGED).exists()


def _state(desk: judging.Desk) -> str:
    participant = desk.participant
    if participant.status == Participant.Status.FAILED:
        return "failed"
    if not participant.is_seated:
        return "ended"
    if participant.study.state != Study.State.OPEN:
        return participant.study.state
    if participant.status == Participant.Status.PAUSED:
        return "paused"
    if judging.needs_consent(participant):
        return "consent"
    if desk.queue:
        return "working"
    return "waiting" if assignment.may_get_more(participant) else "finished"


def brief(study: Study, participant: Participant | None) -> dict[str, Any]:
    """What is said before the first item. Without a participant, to someone who may join."""
    rubric = study.rubric
    entry = {} if participant and participant.qualified else study.summary.get("gold", {})
    pace = USUAL_SECONDS
    if participant and participant.answered >= 5 and participant.seconds:
        pace = participant.seconds / participant.answered
    newcomer = min(study.item_count, study.quota or study.planned)
    return {
        "name": participant.validator.name if participant and not participant.from_open_link else "",
        "rubric": rubric.text if rubric else "",
        "rubric_version": rubric.version if rubric else 0,
        "consent": study.consent if participant is None or judging.needs_consent(participant) else "",
        "total": assignment.workload(participant) if participant else newcomer,
        "practice": entry.get(Item.Role.PRACTICE, 0),
        "test": entry.get(Item.Role.TEST, 0),
        "seconds": pace,
    }


def history(participant: Participant, before: datetime) -> list[dict[str, Any]]:
    """What they judged last before this time, newest first, with their own verdicts."""
    judged = participant.assignments.filter(
        state=Assignment.State.JUDGED, newest__lt=before, item__role__in=[Item.Role.SAMPLE, Item.Role.CHECK]
    )
    keys = dict(judged.order_by("-newest").values_list("item", "item__key")[:HISTORY_PAGE])
    theirs = Judgment.objects.filter(item__in=keys, validator=participant.validator_id).exclude(verdict="")
    latest = {judgment.item_id: judgment for judgment in theirs.order_by("made_at", "revision")}
    shown = items(list(keys.values()), claimed=participant.study.show_claimed_label)
    return [
        {"item": item, "flagged": latest[pk].flagged, **answer(latest[pk].verdict, latest[pk].note, latest[pk].made_at)}
        for pk, item in zip(keys, shown, strict=True)
    ]


def answer(verdict: str, note: str, made_at: datetime) -> dict[str, Any]:
    return {"verdict": verdict, "note": note, "made_at": int(made_at.timestamp() * 1000)}
