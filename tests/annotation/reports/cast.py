"""Studies whose verdicts are given, drawn and stored as real ones are."""

import json
from io import StringIO

from django.core.management import call_command

from annotation import judging
from annotation.design import Design
from annotation.studies import create_study
from corpus.models import Dataset, Question, Sample

OPPOSITE = {"correct": "incorrect", "incorrect": "correct"}


def make_dataset(name, count, label="correct", **texts):
    dataset = Dataset.objects.create(name=name, published=True, sample_count=count)
    questions = Question.objects.bulk_create(
        Question(
            text=texts.get("question", f"Why {name} {n}?"),
            references=[{"text": texts.get("reference", "word " * (9 + n % 30) + "end"), "offset": None}],
        )
        for n in range(count)
    )
    Sample.objects.bulk_create(
        Sample(
            dataset=dataset,
            question=question,
            candidate=texts.get("candidate", f"Because {n}."),
            label=label,
            reference_words=10 + n % 30,
            extra={"id": f"s{n}"},
        )
        for n, question in enumerate(questions)
    )
    return dataset


def make_study(*datasets, name="pilot", validators=("Ana Ruiz", "Ben Okri"), **design):
    return create_study(Design(name=name, datasets=datasets, validators=validators, **design))


def judge(study, validator, decide, note=""):
    """Send `decide(item)` for all of this validator's items, as their browser would."""
    participant = study.participants.get(validator__name=validator)
    items = study.items.select_related("sample__dataset").in_bulk(field_name="key")
    sent = []
    while queue := judging.exchange(participant.pk, study.pk, sent).queue:
        sent = [judging.Submission(key, decide(items[key]), note=note) for key in queue]
    return participant


def judged_study(count=30, **design):
    """Ben finds every fifth sample wrong, and Ana none."""
    study = make_study(make_dataset("positives", count), sets=(0, 0, count), **design)
    judge(study, "Ana Ruiz", lambda item: "correct")
    judge(study, "Ben Okri", lambda item: "correct" if item.position % 5 else "incorrect")
    return study


def command(*args):
    out = StringIO()
    call_command(*map(str, args), stdout=out)
    return out.getvalue()


def agreement_in(path, text, *options):
    path.write_text(text, "utf-8")
    return json.loads(command("agreement", path, "--json", *options))
