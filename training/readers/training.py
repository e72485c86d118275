"""The work of the reader recipes. The experiment trains its readers here too."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from transformers import set_seed

from corpus.uploads import upload_path
from engines.reading.examples import Example
from engines.reading.networks import new_bidaf, new_reformer, pretrained
from engines.reading.reader import Reader
from engines.reading.tuning import tune
from engines.training import Check, Schedule
from jobs.run import Run
from training.readers.examples import check_questions, examples_of, split_questions
from training.recipes.readers import BIDAF, ENCODER
from training.recipes.recipe import Order


def train(run: Run, order: Order) -> dict[str, Any]:
    settings = order.settings
    run.progress(0, 0, "Reading the questions")
    counts = settings["train_questions"], settings["validation_questions"]
    examples, held_out = map(examples_of, split_questions(check_questions(order.data), *counts, settings["seed"]))
    reader, checks = trained_reader(run, run.params["recipe"], order.base, settings, examples, held_out, order.scratch)
    reader.save(order.output)
    kept = max(checks, key=lambda check: check["score"]) if settings["patience"] else checks[-1]
    return {
        "summary": f"Its validation F1 is {kept['F1']:.1%}, on {len(held_out):,} held-out questions.",
        "figures": {
            "Training questions": f"{len(examples):,}",
            "Validation questions": f"{len(held_out):,}",
            "Epochs": f"{kept['epoch']:g}",
            "Validation F1": f"{kept['F1']:.1%}",
            "Validation loss": f"{kept['loss']:.2f}",
        },
    }


def trained_reader(
    run: Run,
    recipe: str,
    base: str,
    settings: Mapping[str, Any],
    examples: Sequence[Example],
    held_out: Sequence[Example],
    scratch: Path,
) -> tuple[Reader, list[Check]]:
    set_seed(settings["seed"])
    texts = list(dict.fromkeys(text for one in examples for text in (one.question, one.context)))
    if base:
        reader = pretrained(base, settings["dropout"], "" if recipe == ENCODER.name else recipe)
    elif recipe == BIDAF.name:
        vectors = upload_path(settings["vectors"]) if settings["vectors"] else None
        reader = new_bidaf(texts, settings["hidden_size"], settings["dropout"], vectors)
    else:
        reader = new_reformer(texts, settings["dropout"])
    checks = tune(
        reader,
        examples,
        held_out,
        Schedule.pick(settings, decay=False),
        scratch,
        slide=settings["reading"] == "windows",
        on_step=partial(run.progress, step="Training"),
        on_point=run.plot,
        on_check=lambda: run.progress(run.job.done),
    )
    return reader, checks
