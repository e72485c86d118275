"""Juhl and Feng's experiment: each reader is trained and tested on original contexts, and again on expanded ones."""

import json
import random
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.urls import reverse

from corpus.checkpoints import resolve_model
from corpus.files.writing import replacing
from corpus.models import Dataset
from engines.errors import InputError
from engines.reading.examples import Example
from generation.expansion.options import Options
from generation.expansion.selection import corpus_of, in_batches, plain_dataset, select_questions
from jobs.curves import curves_of
from jobs.lifecycle import submit
from jobs.models import Job
from jobs.run import Run
from training.readers.arms import (
    EXPANDED,
    KEEP,
    ORIGINAL,
    READINGS,
    TRUNCATED,
    Arm,
    best_parts,
    judge,
    parts_from,
    predictions_from,
    rankers,
    read,
)
from training.readers.evaluating import NO_GRADER
from training.readers.examples import check_questions, examples_of, spans_of, split_questions
from training.recipes.readers import BIDAF, ENCODER, READERS, REFORMER, TEST_QUESTIONS, TRAIN_QUESTIONS
from training.registry import model_folder, serving

KIND = "experiment"
DATA = "examples.json"
HELP = {
    "test": "The dataset to test on. By default, held-out articles of the first.",
    "budget": "The share of the paper's epochs to run: 25 for BiDAF, and 15 for the others.",
    "encoder": f"The model that the recipe reader starts from. By default, {ENCODER.model}.",
    "reformer": "A Reformer to start from. By default it is trained from scratch.",
}


def start_experiment(values: Mapping[str, Any]) -> Job:
    """`values` are a command's options, or a form's or serializer's data. What is blank takes its default."""
    options = Options.pick(values)
    params: dict[str, Any] = {
        "dataset": "",
        "test": "",
        "readers": list(READERS),
        "train_questions": TRAIN_QUESTIONS,
        "test_questions": TEST_QUESTIONS,
        "budget": 1.0,
        "encoder": ENCODER.model,
        "reformer": "",
        "reranker": "",
        "grader": serving(),
    }
    params |= {key: values[key] for key in params if values.get(key) not in (None, "", [])} | asdict(options)
    params["readers"] = [name for name in READERS if name in params["readers"]]
    if min(params["train_questions"], params["test_questions"]) < 1:
        raise InputError("The experiment needs at least 1 question to train on and 1 to test on.")
    if not 0.001 <= params["budget"] <= 4:
        raise InputError("The budget must be from 0.001 to 4.")
    if params["test"] == params["dataset"]:
        raise InputError("The test dataset must be another one. Leave it out to test on held-out articles.")
    for dataset in check_questions([name for name in (params["dataset"], params["test"]) if name]):
        corpus_of(plain_dataset(dataset.name), options.corpus)
    return submit(KIND, params, title=f"Experiment on {params['dataset']}")


def run_experiment(run: Run) -> dict[str, Any]:
    params = run.params
    models = {BIDAF.name: "", ENCODER.name: params["encoder"], REFORMER.name: params["reformer"]}
    run.progress(0, 0, "Fetching the models")
    for name in filter(None, [*rankers(params["reranker"]), *(models[recipe] for recipe in params["readers"])]):
        resolve_model(name)
    if params["grader"] != NO_GRADER:
        model_folder(params["grader"])
    if not (run.folder / DATA).exists():
        _prepare(run)
    shards = [
        {"recipe": recipe, "model": models[recipe], "contexts": contexts}
        for recipe in params["readers"]
        for contexts in (ORIGINAL, EXPANDED)
    ]
    results = run.shards("experiment-reader", shards, step="Training and testing the readers")

    data = json.loads((run.folder / DATA).read_text())
    tests = {contexts: _examples(data["test"][contexts]) for contexts in (ORIGINAL, EXPANDED)}
    arms, trainings = [], []
    for shard, result in zip(shards, results, strict=True):
        name = {BIDAF.name: "BiDAF", REFORMER.name: "Reformer"}.get(shard["recipe"]) or Path(shard["model"]).name
        trainings.append({**shard, "reader": name, **result["training"]})
        for reading, found in result["predictions"]:
            arms.append(Arm(name, shard["contexts"], reading, tests[shard["contexts"]], predictions_from(found)))
    report = {
        "questions": len(tests[ORIGINAL]),
        "train_questions": len(data["train"][ORIGINAL]),
        "retriever": data["retriever"],
        "keep": KEEP,
        "grader": "" if params["grader"] == NO_GRADER else judge(run, arms, params["grader"]),
        "notes": data["notes"],
        "trainings": trainings,
    }
    arms += [Arm.at_random(contexts, examples, params["seed"]) for contexts, examples in tests.items()]
    report["arms"] = [arm.figures() for arm in arms]
    cut = [arm for arm in report["arms"] if arm["reading"] == TRUNCATED]
    changes = [
        f"{before['reader']} {before['f1']['value']:.1%} to {after['f1']['value']:.1%}"
        for before, after in zip(cut[::2], cut[1::2], strict=True)
    ]
    summary = f"F1, from original to expanded contexts: {', '.join(changes)}."
    shutil.rmtree(run.folder)
    return {"report": report, "summary": summary, "url": reverse("reader-report", args=[run.job.pk])}


def _prepare(run: Run) -> None:
    """Draw and expand the questions once, for all the readers."""
    params, options = run.params, Options.pick(run.params)
    dataset = plain_dataset(params["dataset"])
    test = plain_dataset(params["test"]) if params["test"] else dataset
    counts = params["train_questions"], params["test_questions"]
    train_ids, test_ids = split_questions([dataset], *counts, options.seed, hold_out=test == dataset)
    if test != dataset:
        test_ids = select_questions(test, params["test_questions"], options.seed).ids
    retriever = options.retriever_for(len(train_ids) + len(test_ids))
    sides = {"train": _both(run, dataset, train_ids, retriever), "test": _both(run, test, test_ids, retriever)}
    known = {example.context for example in sides["train"][ORIGINAL]}
    shared = sum(example.context in known for example in sides["test"][ORIGINAL])
    parts = best_parts(run, sides["test"][EXPANDED], params["reranker"], KEEP)
    data = {
        **sides,
        "parts": [list(kept.items()) for kept in parts],
        "retriever": options.retrieved_by(retriever),
        "notes": [f"Test questions whose context was trained on, which flatters the scores: {shared:,}."]
        * bool(shared),
    }
    with replacing(run.folder / DATA) as partial:
        partial.write_text(json.dumps(data, default=asdict))


def _both(run: Run, dataset: Dataset, ids: Sequence[int], retriever: str) -> dict[str, list[Example]]:
    from generation.expansion.expander import Expander

    options = Options.pick(run.params)
    expander, expanded = Expander(corpus_of(dataset, options.corpus), retriever, options), list[Example]()
    for questions in in_batches(ids, expander.batch_size):
        run.progress(len(expanded), len(ids), "Expanding the contexts")
        for question, _, made in expander(questions):
            expanded.append(
                Example(question.text, made.text, spans_of(made.references), made.paragraphs, made.original)
            )
    return {ORIGINAL: examples_of(ids), EXPANDED: expanded}


def _examples(rows: Sequence[dict[str, Any]]) -> list[Example]:
    return [Example(**row) for row in rows]


def run_reader(run: Run) -> dict[str, Any]:
    """A shard: train one reader on one kind of context, as the paper did, and test it in each way of reading."""
    from engines.reading.tuning import assess
    from training.readers.training import trained_reader

    parent = run.job.parent
    assert parent
    recipe, model, contexts = READERS[run.params["recipe"]], run.params["model"], run.params["contexts"]
    data = json.loads((parent.folder / DATA).read_text())
    examples, tests = _examples(data["train"][contexts]), _examples(data["test"][contexts])
    # No patience: the curves are of the test questions, which must not choose the weights.
    settings = recipe.clean({"reading": TRUNCATED, "patience": 0, "seed": parent.params["seed"]})
    settings["epochs"] *= parent.params["budget"]
    base = model and resolve_model(model)
    reader, checks = trained_reader(run, recipe.name, base, settings, examples, tests, run.folder / "saves")
    reader.freeze()

    # Measured like the test loss, with the final weights and no dropout, so that the two can be subtracted.
    some = random.Random(settings["seed"]).sample(examples, min(len(examples), len(tests)))
    train_loss = assess(reader, some, slide=False, on_batch=lambda: run.progress(run.job.done))["loss"]
    readings = list(READINGS) if contexts == EXPANDED else [TRUNCATED]
    found = read(run, reader, [(tests, reading) for reading in readings], parts_from(data["parts"]))
    shutil.rmtree(run.folder)
    curves = curves_of(run.job)
    training = {
        "settings": settings,
        "limit": reader.limit,
        "train_loss": train_loss,
        "test_loss": checks[-1]["loss"],
        "curves": {"training": curves.get("training loss", []), "test": curves.get("validation loss", [])},
    }
    return {"training": training, "predictions": list(zip(readings, found, strict=True))}
