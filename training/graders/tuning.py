"""Fine-tuning a pair model on labelled answers."""

from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification

from engines.devices import best_device
from engines.loading import load_model
from engines.scoring import PairScorer
from engines.training import Check, Schedule
from training.graders.answers import Labelled, drawn
from training.graders.fitting import Example, Lesson, OnPoint, OnStep, fit_pairs
from training.graders.grader import Grader, positive_class
from training.graders.parallel import fit_in_processes
from training.graders.profile import Profile

CHECKED_ROWS = 400  # Of the validation rows, at each check.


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
