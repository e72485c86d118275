"""Every judgment of a study, one a row. `answerlab agreement` reads this table back."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from annotation.models import Judgment, Study
from annotation.reports.pseudonyms import pseudonyms
from annotation.reports.studies import participants
from corpus.files.references import join_references
from corpus.files.writing import write_table

FIELDS = {
    "item": "item__sample",
    "validator": "validator",
    "verdict": "verdict",
    "standing": "standing",
    "dataset": "item__sample__dataset__name",
    "set": "item__set",
    "claimed_label": "item__sample__label",
    "picked": "item__picked",
    "question_id": "item__sample__question",
    "question": "item__sample__question__text",
    "reference": "item__sample__question__references",
    "candidate": "item__sample__candidate",
    "context": "item__sample__question__passage__text",
    "note": "note",
    "flagged": "flagged",
    "revision": "revision",
    "rubric_version": "rubric_version",
    "seconds": "seconds",
    "made_at": "made_at",
}
VALIDATOR, REFERENCE, MADE_AT = map(list(FIELDS).index, ("validator", "reference", "made_at"))


def write_judgments(study: Study, path: Path, *, names: bool = False) -> None:
    write_table(path, [*FIELDS, "simulated", "imported"], _rows(study, names))


def _rows(study: Study, names: bool) -> Iterator[list[Any]]:
    people = {person.validator_id: person.validator for person in participants(study)}
    aliases = pseudonyms((str(person), person.simulated) for person in people.values())
    shown = {pk: str(person) if names else aliases[str(person)] for pk, person in people.items()}
    judgments = Judgment.objects.filter(item__study=study).order_by("item__sample", "validator", "revision")
    for values in judgments.values_list(*FIELDS.values()).iterator(1000):
        row = list(values)
        if person := people.get(row[VALIDATOR]):  # Someone may have joined since the export began.
            row[VALIDATOR] = shown[person.pk]
            texts = list(dict.fromkeys(reference["text"] for reference in row[REFERENCE]))
            row[REFERENCE] = join_references(texts) if texts else ""
            row[MADE_AT] = "" if study.imported else row[MADE_AT].isoformat(timespec="milliseconds")
            yield [*row, person.simulated, study.imported]
