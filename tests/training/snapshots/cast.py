"""Small datasets and judgments, made directly."""

from annotation.models import Item, Judgment, Study, Validator
from corpus.models import Dataset, Passage, Question, Sample
from jobs.lifecycle import in_place
from jobs.run import execute
from training.models import Snapshot
from training.snapshots.building import start_snapshot
from training.snapshots.options import Options

OPPOSITE = {"correct": "incorrect", "incorrect": "correct"}


def make_questions(count, passages=None, topic="topic"):
    texts = [f"Passage {n} on the {topic}." for n in range(passages or count)]
    stored = Passage.objects.bulk_create(Passage(hash=Passage.hash_of("", text), text=text) for text in texts)
    return Question.objects.bulk_create(
        Question(
            passage=stored[n % len(stored)],
            text=f"What is {topic} {n}?",
            references=[{"text": f"the long reference answer on {topic} {n}", "offset": None}],
        )
        for n in range(count)
    )


def make_dataset(name, questions, labels=("correct", "incorrect"), generator="", each=lambda n: {}, **fields):
    """One sample for each question and label. `each(n)` gives more fields for the samples of question n."""
    dataset = Dataset.objects.create(
        name=name, published=True, generator=generator, sample_count=len(questions) * len(labels)
    )
    common = {"dataset": dataset, "origin": "generated" if generator else "imported", **fields}
    return Sample.objects.bulk_create(
        Sample(question=question, candidate=f"{name} {n} {place}", label=label, **common, **each(n))
        for n, question in enumerate(questions)
        for place, label in enumerate(labels)
    )


def judge(verdicts, study="study", simulated=False, **item_fields):
    """`verdicts` maps a sample to its verdicts, one for each validator."""
    study, _ = Study.objects.get_or_create(name=study, state="closed")
    people = [Validator.objects.get_or_create(name=f"{n}{simulated}", simulated=simulated)[0] for n in range(3)]
    items = Item.objects.bulk_create(
        Item(study=study, sample=sample, **{"needed": len(said), **item_fields}) for sample, said in verdicts.items()
    )
    Judgment.objects.bulk_create(
        Judgment(item=item, validator=validator, verdict=verdict)
        for item, said in zip(items, verdicts.values(), strict=True)
        for validator, verdict in zip(people, said, strict=False)
    )
    return study


def run_snapshot(name, datasets, **options):
    with in_place():
        job = start_snapshot(name, datasets, Options(**options))
    execute(job.pk)
    job.refresh_from_db()
    return job


def freeze(name, datasets, **options):
    job = run_snapshot(name, datasets, **options)
    assert job.status == "done", job.error
    return Snapshot.objects.named(name)


def rows_of(snapshot):
    return {row.sample_id: row for row in snapshot.rows.all()}
