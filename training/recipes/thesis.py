"""Baksi's recipe: BERT on (reference, candidate), in three stages that each start from the last."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import safetensors.torch

from engines.training import Schedule
from jobs.run import Run
from training.evaluation.rows import snapshot_rows
from training.graders.answers import Labelled
from training.graders.blend import MODEL_ALONE
from training.graders.grader import Grader
from training.graders.profile import Profile
from training.graders.tuning import trainable_grader, tune
from training.models import Side
from training.recipes.finishing import finish, save_model
from training.recipes.recipe import Order
from training.recipes.stages import EPOCHS, stage_for
from training.snapshots.building import resolve_snapshot
from training.snapshots.options import THESIS

PROFILE = Profile(MODEL_ALONE, sure_from=0.5, question=False, reference_first=True, rules=False)


def stage_of(row: Labelled) -> str:
    return stage_for(row.dataset, row.generator)


def train(run: Run, order: Order) -> dict[str, Any]:
    snapshot = resolve_snapshot(run, order.data, order.name, THESIS)
    rows = {side: snapshot_rows(snapshot, side) for side in Side}
    run.progress(0, 0, "Loading the model")
    grader = trainable_grader(order.name, order.base, PROFILE, order.settings["seed"])
    stages = run.state.get("stages") or [{"title": "Before training", "tests": _tests(run, grader, rows[Side.TEST])}]
    if len(stages) > 1:
        safetensors.torch.load_model(grader.scorer.model, order.scratch / f"{len(stages)}.safetensors")
    present = [stage for stage in EPOCHS if any(stage_of(row) == stage for row in rows[Side.TRAIN])]
    if missing := [stage for stage in EPOCHS if stage not in present]:
        run.log(f"Stages left out, as the data has no rows for them: {', '.join(missing)}.")
    pace = None
    for stage in present[len(stages) - 1 :]:
        own = {side: [row for row in rows[side] if stage_of(row) == stage] for side in Side}
        epochs = EPOCHS[stage] * order.settings["budget"]
        run.log(f"Training on {len(own[Side.TRAIN]):,} rows of {stage}, for {epochs:g} epochs.")
        began = time.monotonic()
        checks = tune(
            grader,
            own[Side.TRAIN],
            own[Side.VALIDATION],
            Schedule.pick(order.settings, epochs=epochs, adam_epsilon=2e-8, warmup=0, weight_decay=0),
            order.scratch / stage,
            partial(run.progress, step=f"Training on {stage}"),
            partial(_plot, run, stage),
            tunes="everything",
            processes=order.settings["processes"],
        )
        pace = len(own[Side.TRAIN]) * epochs / (time.monotonic() - began) if run.job.attempt == 1 else None
        stages.append(
            {"title": f"After {stage}", "data": stage, "checks": checks, "tests": _tests(run, grader, rows[Side.TEST])}
        )
        safetensors.torch.save_model(grader.scorer.model, str(order.scratch / f"{len(stages)}.safetensors"))
        run.save_state(stages=stages)
    save_model(grader, order, rows[Side.TRAIN])
    del grader
    details = {"train_rows": len(rows[Side.TRAIN]), "rows_per_second": pace, "stages": stages}
    return finish(run, order, snapshot, PROFILE, details)


def _plot(run: Run, stage: str, series: str, step: int, value: float) -> None:
    if series != "validation loss":  # Six lines on one chart cannot be told apart, and the tables have it.
        run.plot(f"{stage}: {series}", step, value)


def _tests(run: Run, grader: Grader, rows: Sequence[Labelled]) -> list[dict[str, Any]]:
    """The accuracy on each stage's test rows, which shows what a later stage makes the model forget."""
    grades = grader.grade([row.answer for row in rows], lambda done: run.progress(done, len(rows), "Testing"))
    tests = []
    for stage in EPOCHS:
        if right := [
            each.correct == row.correct for row, each in zip(rows, grades, strict=True) if stage_of(row) == stage
        ]:
            tests.append({"name": stage, "rows": len(right), "accuracy": sum(right) / len(right)})
    return tests
