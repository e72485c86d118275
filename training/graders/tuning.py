"""Fine-tuning a pair model on labelled answers, and fitting its blend and unsure band afterwards."""

import random
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.utils.checkpoint import checkpoint
from transformers import AutoModelForSequenceClassification

from engines.adapters import adapting
from engines.devices import best_device
from engines.encoder import is_known, pair_logits
from engines.loading import load_model
from engines.scoring import PairScorer
from engines.training import Check, Schedule, fit
from training.graders import blend
from training.graders.answers import Labelled
from training.graders.grader import Grader, log_odds, positive_class
from training.graders.profile import STARTER_FILE, Profile

CHECKED_ROWS = 400  # Of the validation rows, at each check.
FITTED_ROWS = 3000
CALIBRATION_ROWS, CALIBRATION_ROWS_A_LABEL = 50, 10
PENALTY = 3.0
# A batch with more tokens is computed in parts, twice: 16 long answers would take over 10 GB at once.
TOKENS_AT_ONCE = {"cpu": 4096, "cuda": 16384}


def trainable_grader(name: str, folder: str, profile: Profile, seed: int) -> Grader:
    """An NLI model or a grader keeps its head. Any other encoder gets a new one."""
    torch.manual_seed(seed)
    model = load_model(AutoModelForSequenceClassification, folder, new_head=True)
    if positive_class(list(model.config.id2label.values())) is None:
        labels = {"id2label": {0: "incorrect", 1: "correct"}, "label2id": {"incorrect": 0, "correct": 1}}
        model = load_model(AutoModelForSequenceClassification, folder, new_head=True, **labels)
    # Over half of DeBERTa's weights. A batch touches few of them, yet Adam would step through them all.
    model.get_input_embeddings().requires_grad_(False)
    return Grader(name, PairScorer(folder, model.to(best_device())), profile)


class PairNetwork(torch.nn.Module):
    def __init__(self, model: Any, positive: int) -> None:
        super().__init__()
        self.model, self.positive = model, positive

    def forward(self, batch: dict[str, torch.Tensor], labels: torch.Tensor) -> dict[str, torch.Tensor]:
        rows, length = batch["input_ids"].shape
        size = TOKENS_AT_ONCE[labels.device.type] // length
        if rows <= size:
            logits = pair_logits(self.model, batch)
        else:
            parts = ({key: ids[at : at + size] for key, ids in batch.items()} for at in range(0, rows, size))
            logits = torch.cat([checkpoint(pair_logits, self.model, part, use_reentrant=False) for part in parts])
        return {"loss": binary_cross_entropy_with_logits(log_odds(logits, self.positive), labels)}


def tune(
    grader: Grader,
    train: Sequence[Labelled],
    validation: Sequence[Labelled],
    schedule: Schedule,
    folder: Path,
    on_step: Callable[[int, int], None],
    on_point: Callable[[str, int, float], None],
    *,
    adapters: bool = False,
) -> list[Check]:
    """Train the grader's model in place: through `adapters` where its architecture allows, or every layer."""
    scorer = grader.scorer
    pairs, labels = _pairs(grader, train)
    encoded = scorer.encode(pairs)
    checked_pairs, checked_labels = _pairs(grader, drawn(validation, CHECKED_ROWS))

    def validate() -> Check:
        odds = log_odds(torch.from_numpy(scorer.logits(checked_pairs)), grader.positive)
        return {
            "loss": binary_cross_entropy_with_logits(odds, checked_labels).item(),
            "accuracy": ((odds >= 0) == checked_labels).float().mean().item(),
            # Brier's score. The loss would pick an early check for its modesty, which calibration supplies later.
            "score": -(odds.sigmoid() - checked_labels).square().mean().item(),
        }

    with adapting(scorer.model, schedule) if adapters and is_known(scorer.model.config) else nullcontext() as optimizer:
        return fit(
            PairNetwork(scorer.model, grader.positive),
            [len(row["input_ids"]) for row in encoded],
            lambda rows: {"batch": scorer.pad([encoded[row] for row in rows]), "labels": labels[rows]},
            schedule,
            folder,
            optimizer=optimizer,
            validate=validate if checked_pairs else None,
            on_step=on_step,
            on_point=on_point,
        )


def _pairs(grader: Grader, rows: Sequence[Labelled]) -> tuple[list[tuple[str, str]], torch.Tensor]:
    labelled = [(pair, row.correct) for row in rows for pair in grader.layout.training_pairs(row.answer)]
    return [pair for pair, _ in labelled], torch.tensor([correct for _, correct in labelled], dtype=torch.float32)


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
