"""The statements behind every key press, in SQL that SQLite and PostgreSQL share.

Building a query takes the ORM ten times as long as running it takes the database, and one
verdict needs a dozen. Anything rarer than that uses the ORM.
"""

import json
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from math import ceil
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import DateTimeField, JSONField, Model
from django.utils import timezone

from annotation.models import Assignment, Item, Judgment, Participant, Study

# The set that each seat never sees. A pool has no seats and no sets.
OTHER_SET = {1: Item.Set.SECOND.value, 2: Item.Set.FIRST.value, None: "-"}


class Held(NamedTuple):
    """An assignment, with what recording a verdict must know of its item."""

    id: int
    state: str
    revision: int
    has_newer: bool
    item_id: int
    role: str
    needed: int


class Text(NamedTuple):
    key: str
    role: str
    expected: str
    feedback: str
    candidate: str
    label: str
    question: str
    references: list[dict[str, Any]]
    context: str | None


def _run(sql: str, *params: Any) -> list[Any]:
    with connection.cursor() as cursor:
        adapt = cursor.db.ops.adapt_datetimefield_value
        cursor.execute(sql, [adapt(p) if isinstance(p, datetime) else p for p in params])
        return cursor.fetchall() if cursor.description else []


def _marks(values: Sequence[object]) -> str:
    return ", ".join(["%s"] * len(values))


@cache
def _plain_columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields if not isinstance(field, DateTimeField | JSONField)]


def _load[M: Model](model: type[M], pk: int, suffix: str = "") -> M:
    """One row. Times and JSON are slow to convert and seldom needed, so they are fetched on first use."""
    columns = _plain_columns(model)
    rows = _run(f"""SELECT "{'", "'.join(columns)}" FROM {model._meta.db_table} WHERE id = %s{suffix}""", pk)
    return model.from_db(connection.alias, columns, rows[0])


def lock_study(study_id: int) -> Study:
    """The study, with every other writer to it waiting until this transaction ends.

    All changes to who holds or has judged what start here, so they never interleave. SQLite
    has no row locks: its transactions take the whole database as they begin.
    """
    return _load(Study, study_id, " FOR NO KEY UPDATE" if connection.features.has_select_for_update else "")


def lock_participant(participant_id: int, study_id: int) -> Participant:
    """The participant as they are once their study is locked."""
    study = lock_study(study_id)
    participant = _load(Participant, participant_id)
    participant.study = study
    return participant


def share_left(participant: Participant) -> int:
    """The judgments that a pool still needs, divided among its active validators and rounded up."""
    ((counted, others),) = _run(
        """SELECT SUM(CASE WHEN id <> %s THEN counted ELSE 0 END),
                  COUNT(CASE WHEN id <> %s AND status = 'active' THEN 1 END)
           FROM annotation_participant WHERE study_id = %s""",
        participant.pk,
        participant.pk,
        participant.study_id,
    )
    return ceil((participant.study.planned - participant.counted - counted) / (others + 1))


def invited(participant_key: str, token_hash: str) -> tuple[int, int] | None:
    """The ids of the participant and study that a usable invitation opens."""
    rows = _run(
        """SELECT p.id, p.study_id
           FROM annotation_invitation i JOIN annotation_participant p ON p.id = i.participant_id
           WHERE i.token_hash = %s AND p.key = %s AND i.revoked_at IS NULL AND i.expires_at > %s""",
        token_hash,
        participant_key,
        timezone.now(),
    )
    return rows[0] if rows else None


def held(participant: Participant, item_key: str, made_at: datetime) -> Held | None:
    rows = _run(
        """SELECT a.id, a.state, a.revision, a.newest > %s, i.id, i.role, i.needed
           FROM annotation_item i JOIN annotation_assignment a ON a.item_id = i.id
           WHERE i.key = %s AND a.participant_id = %s""",
        made_at,
        item_key,
        participant.pk,
    )
    return Held(*rows[0]) if rows else None


def leased_keys(participant: Participant) -> list[str]:
    rows = _run(
        """SELECT i.key FROM annotation_assignment a JOIN annotation_item i ON i.id = a.item_id
           WHERE a.participant_id = %s AND a.state = 'leased' ORDER BY a.id""",
        participant.pk,
    )
    return [key for (key,) in rows]


def vacancies(participant: Participant, limit: int) -> list[tuple[int, int]]:
    """The id and position of the next samples that this participant may judge."""
    return _run(
        """SELECT i.id, i.position FROM annotation_item i
           WHERE i.study_id = %s AND i.vacant > 0 AND i.position > %s AND i."set" <> %s
             AND NOT EXISTS (
               SELECT 1 FROM annotation_assignment a
               WHERE a.item_id = i.id AND a.state <> 'released'
                 AND (a.participant_id = %s OR a.seat = %s))
           ORDER BY i.position LIMIT %s""",
        participant.study_id,
        participant.cursor,
        OTHER_SET[participant.seat],
        participant.pk,
        participant.seat or 0,
        limit,
    )


def lease(participant: Participant, item_ids: Sequence[int], *, sample_ids: Sequence[int]) -> None:
    """Give the items in this order. Those in `sample_ids` fill a place in the plan."""
    for item_id in item_ids:
        _run(
            """INSERT INTO annotation_assignment (item_id, participant_id, seat, state, revision)
               VALUES (%s, %s, %s, 'leased', 0)
               ON CONFLICT (item_id, participant_id) DO UPDATE SET state = 'leased'""",
            item_id,
            participant.pk,
            participant.seat if item_id in sample_ids else None,
        )
    if sample_ids:
        sql = f"UPDATE annotation_item SET vacant = vacant - 1 WHERE id IN ({_marks(sample_ids)})"
        _run(sql, *sample_ids)


def append(judgment: Judgment) -> None:
    columns = [field.attname for field in Judgment._meta.concrete_fields if not field.primary_key]
    _run(
        f"INSERT INTO annotation_judgment ({', '.join(columns)}) VALUES ({_marks(columns)})",
        *(getattr(judgment, column) for column in columns),
    )


def advance(assignment_id: int, state: Assignment.State | str, newest: datetime | None) -> None:
    _run(
        """UPDATE annotation_assignment
           SET state = %s, revision = revision + 1, newest = COALESCE(%s, newest) WHERE id = %s""",
        str(state),
        newest,
        assignment_id,
    )


def review_disputes(item_ids: Sequence[int]) -> None:
    """A sample is disputed when its counted verdicts differ or one of them is a doubt."""
    _run(
        f"""UPDATE annotation_item SET disputed = (
              SELECT COUNT(DISTINCT j.verdict) > 1
                  OR COUNT(CASE WHEN j.verdict = 'doubtful' THEN 1 END) > 0
              FROM annotation_judgment j
              WHERE j.item_id = annotation_item.id AND j.standing = 'counted')
            WHERE id IN ({_marks(item_ids)})""",
        *item_ids,
    )


def save_progress(participant: Participant) -> None:
    fields = ("cursor", "dealt", "counted", "done", "answered", "seconds", "active_at")
    changes = ", ".join(f'"{field}" = %s' for field in fields)
    _run(
        f"UPDATE annotation_participant SET {changes} WHERE id = %s",
        *(getattr(participant, field) for field in fields),
        participant.pk,
    )


def texts(item_keys: Sequence[str]) -> list[Text]:
    """What these items say, in the order asked for."""
    if not item_keys:
        return []
    rows = _run(
        f"""SELECT i.key, i.role, i.expected, i.feedback, s.candidate, s.label,
                   q.text, q."references", p.text
            FROM annotation_item i
            JOIN corpus_sample s ON s.id = i.sample_id
            JOIN corpus_question q ON q.id = s.question_id
            LEFT JOIN corpus_passage p ON p.id = q.passage_id
            WHERE i.key IN ({_marks(item_keys)})""",
        *item_keys,
    )
    found = {row[0]: Text._make([*row[:7], json.loads(row[7]), row[8]]) for row in rows}
    return [found[key] for key in item_keys]
