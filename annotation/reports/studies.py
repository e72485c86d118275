"""A study's evidence, read from the database."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from django.db.models import Max

from annotation import gold
from annotation.models import Item, Judgment, Participant, Ruling, Study
from annotation.reports.evidence import Entry, Evidence, Person, Text
from annotation.reports.shape import Report
from annotation.statistics.consensus import DAWID_SKENE
from corpus.models import Dataset, counted

BATCH = 900  # ids in one query


def study_report(study: Study, method: str = DAWID_SKENE) -> Report:
    from annotation.reports.compiling import compile_report

    return compile_report(gather(study), method)


def participants(study: Study) -> list[Participant]:
    return list(study.participants.select_related("validator").order_by("pk"))


def fingerprint(study: Study) -> str:
    """A value that changes whenever the report might. It reads no judgments: each one touches its participant."""
    people = study.participants.order_by("pk").values_list("validator__name", "status", "counted", "active_at")
    rulings = Ruling.objects.aggregate(last=Max("pk"))
    facts = (study.name, study.state, study.rubric_version, study.show_claimed_label, list(people), rulings)
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def gather(study: Study) -> Evidence:
    judgments = Judgment.objects.filter(item__study=study)
    rows = list(judgments.counted().order_by().values_list("item", "validator", "verdict"))
    # Read after the verdicts, so that someone who joins meanwhile is not missing.
    people = participants(study)
    names = {person.validator_id: str(person) for person in people}
    ruled = Ruling.objects.final().filter(sample__items__study=study, sample__items__role=Item.Role.SAMPLE)
    return Evidence(
        title=study.name,
        plan="imported" if study.imported else study.plan,
        entries=_entries(study),
        verdicts=[(item, names[validator], verdict) for item, validator, verdict in sorted(rows)],
        people=_people(study, people),
        texts=partial(_texts, names=names),
        rulings=dict(ruled.values_list("sample__items", "verdict")),
        left_out=judgments.left_out_counts(),
        notes=_notes(study, len(rows)),
        rubrics=[{"version": row.version, "text": row.text} for row in study.rubrics.order_by("-version")],
        blind=not study.show_claimed_label,
        seed=study.seed,
    )


def _entries(study: Study) -> dict[int, Entry]:
    datasets = dict(Dataset.objects.values_list("pk", "name"))
    rows = study.items.planned().values_list(
        *("pk", "sample", "sample__dataset", "sample__question", "set", "needed", "picked"),
        *("sample__label", "sample__reference_words"),
    )
    return {pk: Entry(str(sample), datasets[dataset], *rest) for pk, sample, dataset, *rest in rows.iterator(5000)}


def _people(study: Study, people: list[Participant]) -> list[Person]:
    scores = [gold.scores(study, role) for role in (Item.Role.TEST, Item.Role.CHECK)]
    rows: list[Person] = []
    for person in people:
        own = [score[person.validator_id] for score in scores if person.validator_id in score]
        rows.append(
            {
                "validator": str(person),
                "simulated": person.validator.simulated,
                "status": person.get_status_display(),
                "gold_right": sum(score.right for score in own),
                "gold_answered": sum(score.answered for score in own),
                "mean_seconds": person.seconds / person.answered if person.seconds else None,
            }
        )
    return rows


def _notes(study: Study, judged: int) -> list[str]:
    notes = list(study.summary.get("notes", []))
    if study.imported:
        notes.insert(0, "These judgments were made elsewhere and imported.")
    elif judged < study.planned:
        fate = "was closed early" if study.state == Study.State.CLOSED else "is not finished"
        notes.insert(0, f"The study {fate}: it has {judged:,} of {counted(study.planned, 'planned judgment')}.")
    return notes


def _texts(keys: Sequence[int], names: dict[int, str]) -> dict[int, Text]:
    texts = {}
    for start in range(0, len(keys), BATCH):
        batch = keys[start : start + BATCH]
        notes: defaultdict[int, dict[str, str]] = defaultdict(dict)
        remarks = Judgment.objects.counted().filter(item__in=batch, validator__in=names).exclude(note="", flagged=False)
        for key, validator, note, flagged in remarks.values_list("item", "validator", "note", "flagged"):
            notes[key][names[validator]] = f"Flagged as broken. {note}".strip() if flagged else note
        for key, question, references, candidate in Item.objects.filter(pk__in=batch).values_list(
            "pk", "sample__question__text", "sample__question__references", "sample__candidate"
        ):
            distinct = list(dict.fromkeys(reference["text"] for reference in references))
            texts[key] = Text(question, distinct, candidate, notes[key])
    return texts
