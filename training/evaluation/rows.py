"""Labelled rows, from a snapshot or straight from a dataset."""

from annotation.curation.outcomes import outcomes
from corpus.models import Dataset, Label
from training.graders.answers import Answer, Labelled
from training.models import Snapshot
from training.snapshots.keys import sample_key
from training.snapshots.options import Options
from training.snapshots.reading import KeyCache, pages, read_source, reference_texts, shares_by_split

TEXT = ("question__references", "candidate", "question__text", "question__passage__text")


def snapshot_rows(snapshot: Snapshot, side: str) -> list[Labelled]:
    return [
        Labelled(
            Answer(row.references, row.candidate, row.question, row.context),
            row.label == Label.CORRECT,
            *(row.dataset, row.generator, row.human, row.random, row.simulated),
        )
        for row in snapshot.rows.filter(side=side).iterator()
    ]


def dataset_answers(dataset: Dataset) -> dict[int, tuple[Answer, str]]:
    """Each sample that has a reference, by id, with the label that it claims."""
    return {
        pk: (Answer(reference_texts(references), candidate, question, context or ""), claimed)
        for page in pages(dataset, "label", *TEXT)
        for pk, claimed, references, candidate, question, context in page
        if references
    }


def dataset_rows(dataset: Dataset) -> list[Labelled]:
    """As in a snapshot, validators' verdicts replace claimed labels."""
    options = Options()
    judged = outcomes([dataset.pk], options.consensus).by_sample
    shares = shares_by_split(dataset, options.shares, has_source_test=False)
    source = read_source(dataset, judged, KeyCache(), shares, all_test=True, on_page=lambda size: None)
    answers = dataset_answers(dataset)
    return [
        Labelled(
            answers[row.sample_id][0],
            row.label == Label.CORRECT,
            *(dataset.name, dataset.generator, row.human, row.random, row.simulated),
        )
        for row in source.rows
    ]


def key_of(row: Labelled) -> int:
    return sample_key(row.answer.question, row.answer.references, row.answer.candidate)
