"""The default recipe: one NLI cross-encoder, fine-tuned on every source at once."""

import random
import time
from dataclasses import replace
from functools import partial
from typing import Any

from engines.scoring import PairScorer
from engines.training import Schedule
from jobs.run import Run
from training.evaluation.rows import snapshot_rows
from training.graders.answers import Labelled, drawn
from training.graders.calibration import settle
from training.graders.grader import Grader
from training.graders.profile import Profile
from training.graders.tuning import trainable_grader, tune
from training.models import Side
from training.recipes.finishing import finish, save_model
from training.recipes.mix import mixed
from training.recipes.recipe import Order
from training.snapshots.building import resolve_snapshot

# The shares of training rows that lose their context, and their question too, as many real answers come without.
WITHOUT_CONTEXT, WITHOUT_QUESTION = 0.3, 0.1
PLOTTED_ROWS = 100  # Without patience, the checks choose nothing and only draw a curve.


def train(run: Run, order: Order) -> dict[str, Any]:
    settings = order.settings
    snapshot = resolve_snapshot(run, order.data, order.name)
    known, validation = snapshot_rows(snapshot, Side.TRAIN), snapshot_rows(snapshot, Side.VALIDATION)
    rows = mixed(known, settings)
    profile = Profile(
        {},
        0.5,
        question=settings["reads"] != "answers",
        # A model that has never seen a context would only be confused by one.
        context=settings["reads"] == "context" and any(row.answer.context for row in rows),
        repeats_question=False,
    )
    run.log(f"Training on {len(rows):,} rows of {snapshot.name}, with {len(validation):,} to validate.")
    run.progress(0, 0, "Loading the model")
    grader = trainable_grader(order.name, order.base, profile, settings["seed"])
    draw, began = random.Random(settings["seed"]), time.monotonic()
    checks = tune(
        grader,
        [_thinned(row, draw.random()) for row in rows],
        validation if settings["patience"] else drawn(validation, PLOTTED_ROWS),
        Schedule.pick(settings, checks_per_epoch=2),
        order.scratch,
        lambda done, total: run.progress(done, total, "Training"),
        run.plot,
        tunes=settings["tunes"],
        processes=settings["processes"],
    )
    kept = max(checks, key=lambda check: check["score"]) if settings["patience"] else checks[-1]
    run.log(f"Ran {checks[-1]['epoch']:g} epochs, and kept the weights of epoch {kept['epoch']:g}.")
    pace = len(rows) * checks[-1]["epoch"] / (time.monotonic() - began) if run.job.attempt == 1 else None
    save_model(grader, order, [*known, *validation])
    # Calibration is for the model as it will be served, in the number format that it will have there.
    del grader
    grader = Grader(order.name, PairScorer(order.output), profile)
    on_done = partial(run.progress, step="Calibrating")
    profile, precedents = settle(grader, known, validation, settings["target_accuracy"], on_done)
    precedents.write(order.output)
    del grader
    stage = {"data": snapshot.name, "checks": checks}
    return finish(run, order, snapshot, profile, {"train_rows": len(rows), "rows_per_second": pace, "stages": [stage]})


def _thinned(row: Labelled, chance: float) -> Labelled:
    if chance >= WITHOUT_CONTEXT:
        return row
    question = row.answer.question if chance >= WITHOUT_QUESTION else ""
    return replace(row, answer=replace(row.answer, context="", question=question))
