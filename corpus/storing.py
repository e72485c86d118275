"""Writing what was read into a hidden dataset, in transactions short enough not to hold up labelling."""

import json
from collections.abc import Iterator, Sequence

from corpus.bulk import insert
from corpus.files.contents import Contents, NewPassage, NewQuestion, NewSample, Reference
from corpus.models import Dataset, Origin, Passage, Question, Sample
from jobs.run import Run

BATCH = 2500  # Each commit rewrites much of the passages' hash index, so fewer are faster. One takes about 50 ms.
BATCH_CHARACTERS = 3_000_000
to_json = json.JSONEncoder().encode


def store(run: Run, dataset: Dataset, contents: Contents) -> None:
    total = len(contents.passages) + len(contents.questions) + len(contents.samples)
    done = 0

    def batches[T](items: Sequence[T], characters: int) -> Iterator[Sequence[T]]:
        nonlocal done
        size = max(1, min(BATCH, BATCH_CHARACTERS * len(items) // (characters or 1)))
        for start in range(0, len(items), size):
            run.progress(done, total, "Storing")
            yield (batch := items[start : start + size])
            done += len(batch)

    passage_ids: list[int] = []
    for passages in batches(list(contents.passages), sum(len(one.text) for one in contents.passages)):
        passage_ids += _store_passages(run, dataset, passages)
    question_ids: list[int] = []
    for questions in batches(contents.questions, sum(len(one.text) for one in contents.questions)):
        question_ids += _store_questions(run, dataset, questions, passage_ids)
    for samples in batches(contents.samples, sum(len(one.candidate) for one in contents.samples)):
        _store_samples(run, dataset, samples, contents.questions, question_ids)
    run.progress(total, total, "Storing")


def _store_passages(run: Run, dataset: Dataset, passages: Sequence[NewPassage]) -> list[int]:
    rows = [(Passage.hash_of(*one), one.title, one.text, to_json(one.links) if one.links else "[]") for one in passages]
    with run.write():
        ids = insert(Passage, "hash title text links", rows, skip_known=True)
        if len(ids) < len(rows):
            known = dict(Passage.objects.filter(hash__in=[row[0] for row in rows]).values_list("hash", "pk"))
            ids = [known[row[0]] for row in rows]
        insert(Dataset.passages.through, "dataset_id passage_id", [(dataset.pk, pk) for pk in ids])
    return ids


def _store_questions(run: Run, dataset: Dataset, questions: Sequence[NewQuestion], passage_ids: list[int]) -> list[int]:
    rows = [
        (
            None if one.passage is None else passage_ids[one.passage],
            one.text,
            _references_as_json(one.references),
            one.source_id,
            to_json(one.extra) if one.extra else "{}",
        )
        for one in questions
    ]
    with run.write():
        ids = insert(Question, "passage_id text references source_id extra", rows)
        insert(Dataset.questions.through, "dataset_id question_id", [(dataset.pk, pk) for pk in ids])
    return ids


def _references_as_json(references: Sequence[Reference]) -> str:
    """The encoder is quick for a text, and sets itself up anew for every list."""
    parts = [f'{{"text": {to_json(text)}, "offset": {"null" if at is None else at}}}' for text, at in references]
    return f"[{', '.join(parts)}]"


def _store_samples(
    run: Run, dataset: Dataset, samples: Sequence[NewSample], questions: list[NewQuestion], question_ids: list[int]
) -> None:
    generated, imported = Origin.GENERATED.value, Origin.IMPORTED.value
    rows = [
        (
            dataset.pk,
            question_ids[one.question],
            one.candidate,
            one.label,
            generated if one.method else imported,
            one.method,
            one.score,
            sum(len(text.split()) for text, _ in questions[one.question].references[:1]),
            one.split,
            to_json(one.extra) if one.extra else "{}",
        )
        for one in samples
    ]
    with run.write():
        insert(Sample, "dataset_id question_id candidate label origin method score reference_words split extra", rows)
