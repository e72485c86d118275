"""Fine-tuning a pair model on labelled answers, and fitting its blend and unsure band afterwards."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from engines.devices import best_device
from engines.loading import load_model
from engines.scoring import PairScorer
from engines.training import Check, Schedule
from training.graders import blend
from training.graders.answers import Labelled
from training.graders.fitting import Example, Lesson, OnPoint, OnStep, fit_pairs
from training.graders.grader import Grader, positive_class
from training.graders.parallel import fit_in_processes
from training.graders.profile import STARTER_FILE, Profile

CHECKED_ROWS = 400  # Of the validation rows, at each check.
FITTED_ROWS = 3000
CALIBRATION_ROWS, CALIBRATION_ROWS_A_LABEL = 50, 10
PENALTY = 3.0


def trainable_grader(name: str, folder: str, profile: Profile, seed: int) -> Grader:
    """An NLI model or a grader keeps its head. Any other encoder gets a new one."""
    torch.manual_seed(seed)
    model = load_model(AutoModelForSequenceClassification, folder, new_head=True)
    if positive_class(list(model.config.id2label.values())) is None:
        labels = {"id2label": {0: "incorrect", 1: "correct"}, "label2id": {"incorrect": 0, "correct": 1}}
        model = load_model(AutoModelForSequenceClassification, folder, new_head=True, **labels)
    return Grader(name, PairScorer(folder, model.to(best_device())), profile)


def tune(
    grader: Grader,
    train: Sequence[Labelled],
    validation: Sequence[Labelled],
    schedule: Schedule,
    folder: Path,
    on_step: OnStep,
    on_point: OnPoint,
    *,
    tunes: str,
    processes: int = 1,
) -> list[Check]:
    """Train the grader's model in place."""
    checked = examples(grader, drawn(validation, CHECKED_ROWS))
    lesson = Lesson(examples(grader, train), checked, grader.positive, tunes, schedule)
    if processes > 1:
        return fit_in_processes(processes, grader.scorer, lesson, folder, on_step, on_point)
    return fit_pairs(grader.scorer, lesson, folder, on_step, on_point)


def examples(grader: Grader, rows: Sequence[Labelled]) -> list[Example]:
    return [(*pair, row.correct) for row in rows for pair in grader.layout.training_pairs(row.answer)]


def drawn(rows: Sequence[Labelled], limit: int) -> list[Labelled]:
    return list(rows) if len(rows) <= limit else random.Random(0).sample(rows, limit)


def settle(
    grader: Grader, validation: Sequence[Labelled], target: float, on_done: Callable[[int, int], None]
) -> Profile:
    """Fit the blend on rows that the model has not learned from, then calibrate on those that people drew at random.

    A few rows leave the blend where it begins: halfway between the starter's and the model alone.
    """
    starter = Profile.read(STARTER_FILE)
    weights = (blend.vector(starter.weights) + blend.vector(blend.MODEL_ALONE)) / 2
    open_rows = [row for row in validation if not grader.rule(row.answer)]
    fair = drawn([row for row in open_rows if row.human and row.random], FITTED_ROWS)
    rows = fair + drawn([row for row in open_rows if not (row.human and row.random)], FITTED_ROWS // 3)
    profile = replace(grader.profile, weights=blend.named(weights), sure_from=starter.sure_from, calibrated=False)
    if not rows:
        return profile
    labels = np.array([row.correct for row in rows])
    features = grader.features([row.answer for row in rows], lambda done: on_done(done, len(rows)))
    fitted = blend.fit_blend(features, labels, [row.group for row in rows], weights, PENALTY)
    odds, labels = fitted.held_out[: len(fair)], labels[: len(fair)]
    if len(fair) < CALIBRATION_ROWS or min(labels.sum(), (~labels).sum()) < CALIBRATION_ROWS_A_LABEL:
        return replace(profile, weights=blend.named(fitted.weights))
    # Platt's scaling, folded into the weights.
    slope, shift = blend.fit_logistic(np.c_[odds, np.ones(len(fair))], labels, np.array([1.0, 0.0]), PENALTY)
    return replace(
        profile,
        weights=blend.named(slope * fitted.weights + blend.vector({"constant": shift})),
        sure_from=round(blend.sure_from(blend.sigmoid(slope * odds + shift), labels, target), 3),
        calibrated=True,
    )
