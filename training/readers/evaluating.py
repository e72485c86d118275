"""Evaluating a reader on a dataset's questions."""

import shutil
from collections.abc import Sequence
from typing import Any

from django.urls import reverse

from corpus.checkpoints import resolve_model
from corpus.datasets import check_name
from corpus.models import Checkpoint, Dataset
from engines.errors import InputError
from engines.reading.kinds import is_reader
from generation.expansion.selection import in_batches, select_questions
from jobs.lifecycle import submit
from jobs.models import Job
from jobs.run import Run
from training.readers.arms import (
    EXPANDED,
    KEEP,
    ORIGINAL,
    PRUNED,
    READINGS,
    WINDOWS,
    Arm,
    best_parts,
    judge,
    rankers,
    read,
)
from training.readers.examples import check_questions, example_of, examples_of
from training.readers.spans import store_spans
from training.registry import model_folder, serving

KIND = "evaluate-reader"
NO_GRADER = "none"
SEED = 47
HELP = {
    "readings": "By default, all three for expanded contexts, and windows for others.",
    "limit": "Draw this many questions at random. By default, all.",
    "keep": f"The most paragraphs that pruning leaves. By default, {KEEP}.",
    "reranker": f"Ranks paragraphs and sentences for pruning. By default, {' and '.join(rankers(''))}.",
    "grader": "Judges the answers that are no exact match.",
    "spans": "The name of a new dataset, for the unlabelled answers that the reader finds in added paragraphs.",
    "full_precision": "Read in float32. By default, in 8 or 16 bits where that is faster.",
}


def start_reader_evaluation(
    model: str,
    dataset: str,
    *,
    readings: Sequence[str] = (),
    limit: int | None = None,
    keep: int | None = None,
    reranker: str = "",
    grader: str = "",
    spans: str = "",
    full_precision: bool = False,
) -> Job:
    """`spans` names a new dataset for the answers that the reader finds in added paragraphs."""
    check_questions([dataset])
    if any(number is not None and number < 1 for number in (limit, keep)):
        raise InputError("The limit and the number of paragraphs to keep must be at least 1.")
    if spans and grader == NO_GRADER:
        raise InputError("Spans get their labels from a grader. Choose one, or keep no spans.")
    params = {
        "model": model,
        "dataset": dataset,
        "readings": [reading for reading in READINGS if reading in readings],
        "limit": limit,
        "keep": keep or KEEP,
        "reranker": reranker,
        "grader": grader or serving(),
        "spans": spans and check_name(spans),
        "full_precision": full_precision,
    }
    return submit(KIND, params, title=f"Evaluate {model} on {dataset}")


def evaluate_reader(run: Run) -> dict[str, Any]:
    from engines.reading.reader import Reader

    params = run.params
    model, dataset = params["model"], Dataset.objects.named(params["dataset"])
    run.progress(0, 0, "Fetching the model")
    if not is_reader(folder := resolve_model(model)):
        raise InputError(f"{model} is not a reader: it was not trained to point at answers.")
    if params["grader"] != NO_GRADER:
        model_folder(params["grader"])  # So that a wrong name fails now, not after the reading.
    selection = select_questions(dataset, params["limit"], SEED)
    rows = [(one.original_id, example_of(one)) for batch in in_batches(selection.ids) for one in batch]
    examples = [example for _, example in rows]
    contexts = EXPANDED if any(example.paragraphs for example in examples) else ORIGINAL
    if params["spans"] and contexts != EXPANDED:
        raise InputError(f"Spans come from added paragraphs, and {dataset.name!r} has none. Expand it first.")
    readings = params["readings"] or (list(READINGS) if contexts == EXPANDED else [WINDOWS])
    parts = best_parts(run, examples, params["reranker"], params["keep"]) if PRUNED in readings else []

    ways = [(contexts, reading, examples) for reading in readings]
    originals = examples_of([pk for pk, _ in rows if pk])
    if len(originals) == len(examples) and all(example.spans for example in originals):
        ways.insert(0, (ORIGINAL, WINDOWS, originals))
    reader = Reader.load(folder, full_precision=params["full_precision"])
    found = read(run, reader, [(own, reading) for _, reading, own in ways], parts)
    del reader
    arms = [Arm(model, *way, predictions) for way, predictions in zip(ways, found, strict=True)]
    graded_by = "" if params["grader"] == NO_GRADER else judge(run, arms, params["grader"])

    notes = []
    if left_out := selection.unanswerable + selection.without_span:
        notes.append(f"Questions left out because no span of the context answers them: {left_out:,}.")
    if _trained_on(model, dataset):
        notes.append(f"{model} was trained on questions of this dataset, so its scores are too high.")
    own = [arm for arm in arms if arm.contexts == EXPANDED]
    spans = store_spans(run, params["spans"], dataset, selection.ids, own, graded_by) if params["spans"] else None
    report = {
        "questions": len(examples),
        "grader": graded_by,
        "keep": params["keep"],
        "notes": notes + (spans.summary["notes"] if spans else []),
        "arms": [arm.figures() for arm in [*arms, Arm.at_random(contexts, examples, SEED)]],
    }
    scores = "; ".join(
        f"{arm['f1']['value']:.1%} on {arm['contexts']} contexts ({READINGS[arm['reading']]})"
        for arm in report["arms"][:-1]
    )
    shutil.rmtree(run.folder)
    return {
        "report": report,
        "spans": spans and spans.pk,
        "summary": f"The F1 of {model} is {scores}.",
        "url": reverse("reader-report", args=[run.job.pk]),
    }


def _trained_on(model: str, dataset: Dataset) -> bool:
    """Whether the reader learned from this dataset, or from another expansion of the same one."""
    checkpoint = Checkpoint.objects.filter(name=model).first()
    learned = Dataset.objects.published().filter(name__in=checkpoint.details.get("data", []) if checkpoint else [])
    return _root(dataset) in map(_root, learned)


def _root(dataset: Dataset) -> Dataset:
    return _root(dataset.parent) if dataset.parent else dataset
