"""Training a pair model on labelled text pairs, in this process."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.utils.checkpoint import checkpoint

from engines.adapters import adapting
from engines.batching import token_batches
from engines.encoder import is_known, pair_logits
from engines.graphs import Replayed
from engines.int8 import Int8Linear
from engines.scoring import BATCH_TOKENS, PairScorer, padded_length
from engines.training import Check, Schedule, fit
from training.graders.grader import log_odds

Example = tuple[str, str, bool]  # The two texts, and whether the candidate is correct.
OnStep = Callable[[int, int], None]
OnPoint = Callable[[str, int, float], None]

# A batch with more tokens is computed twice: 16 long answers would take over 10 GB at once.
TOKENS_AT_ONCE = {"cpu": 4096, "cuda": 16384}
ALWAYS_LEARNED = 0.25  # A row whose probability is this far from its label is never left out of the backward pass.


@dataclass(frozen=True)
class Lesson:
    train: Sequence[Example]
    checked: Sequence[Example]
    positive: int  # The class that means correct.
    tunes: str  # "adapters", "layers", or "everything", which adds the word embeddings.
    schedule: Schedule


class PairLoss(torch.nn.Module):
    def __init__(self, model: Any, positive: int) -> None:
        super().__init__()
        self.model, self.positive = model, positive

    def forward(self, labels: torch.Tensor, **batch: torch.Tensor) -> torch.Tensor:
        return _loss(pair_logits(self.model, batch), self.positive, labels)


class PairNetwork(torch.nn.Module):
    def __init__(self, model: Any, positive: int) -> None:
        super().__init__()
        self.model, self.positive = model, positive
        recordable = model.device.type == "cuda" and is_known(model.config)
        self.skips_rows = any(isinstance(module, Int8Linear) for module in model.modules())
        self.replayed = Replayed(PairLoss(model, positive)) if recordable else None

    def forward(self, batch: dict[str, torch.Tensor], labels: torch.Tensor) -> dict[str, torch.Tensor]:
        if self.replayed and batch["input_ids"].numel() <= TOKENS_AT_ONCE["cuda"]:
            return {"loss": self.replayed(labels=labels, **batch)}
        return {"loss": self._in_parts(batch, labels)}

    def _in_parts(self, batch: dict[str, torch.Tensor], labels: torch.Tensor) -> torch.Tensor:
        """Each part is cut to its own longest row: one long answer would have the others padded to its length."""
        lengths = [padded_length(tokens, labels.device) for tokens in batch["attention_mask"].sum(1).tolist()]
        at_once = TOKENS_AT_ONCE[labels.device.type]
        run: Any = partial(checkpoint, pair_logits, use_reentrant=False) if sum(lengths) > at_once else pair_logits
        order, logits = [], []
        for rows in token_batches(lengths, min(BATCH_TOKENS[labels.device.type], at_once)):
            logits.append(run(self.model, {key: ids[rows, : lengths[rows[0]]] for key, ids in batch.items()}))
            order += rows
        joined = torch.cat(logits)
        if self.skips_rows:
            errors = (log_odds(joined.detach(), self.positive).sigmoid() - labels[order]).abs()
            joined.register_hook(drawn_weights(errors)[:, None].mul)
        return _loss(joined, self.positive, labels[order])


def drawn_weights(errors: torch.Tensor) -> torch.Tensor:
    """0 for most rows that the model has right already, and more for the rest, so that the mean gradient is kept.

    A row's gradient is in proportion to its error, and so is its chance (Katharopoulos and Fleuret, 2018).
    """
    chances = (errors / ALWAYS_LEARNED).clamp(max=1)
    return torch.where(torch.rand_like(chances) >= chances, 0.0, 1 / chances)


def _loss(logits: torch.Tensor, positive: int, labels: torch.Tensor) -> torch.Tensor:
    return binary_cross_entropy_with_logits(log_odds(logits, positive), labels)


def fit_pairs(scorer: PairScorer, lesson: Lesson, folder: Path, on_step: OnStep, on_point: OnPoint) -> list[Check]:
    """Train the scorer's model in place."""
    model = scorer.model
    (pairs, labels), (checked_pairs, checked_labels) = _parted(lesson.train), _parted(lesson.checked)
    encoded = scorer.encode(pairs)

    def validate() -> Check:
        odds = log_odds(torch.from_numpy(scorer.logits(checked_pairs)), lesson.positive)
        return {
            "loss": binary_cross_entropy_with_logits(odds, checked_labels).item(),
            "accuracy": ((odds >= 0) == checked_labels).float().mean().item(),
            # Brier's score. The loss would pick an early check for its modesty, which calibration supplies later.
            "score": -(odds.sigmoid() - checked_labels).square().mean().item(),
        }

    # Over half of DeBERTa's weights. A batch touches few of them, yet Adam would step through them all.
    model.get_input_embeddings().requires_grad_(lesson.tunes == "everything")
    adapters = lesson.tunes == "adapters" and is_known(model.config)
    with adapting(model, lesson.schedule) if adapters else nullcontext() as optimizer:
        return fit(
            PairNetwork(model, lesson.positive),
            [len(row["input_ids"]) for row in encoded],
            lambda rows: {"batch": scorer.pad([encoded[row] for row in rows]), "labels": labels[rows]},
            lesson.schedule,
            folder,
            optimizer=optimizer,
            validate=validate if checked_pairs else None,
            on_step=on_step,
            on_point=on_point,
        )


def _parted(examples: Sequence[Example]) -> tuple[list[tuple[str, str]], torch.Tensor]:
    labels = torch.tensor([correct for _, _, correct in examples], dtype=torch.float32)
    return [(first, second) for first, second, _ in examples], labels
