"""What the two recipes share: running the loop with a validation loss, and saving the result."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from engines.devices import best_device
from engines.errors import InputError
from engines.training import Schedule, fit
from jobs.run import Run
from training.recipes.recipe import Order

CHECKS_PER_EPOCH = 2
PATIENCE = 3


def fit_writer[T](
    run: Run,
    order: Order,
    network: torch.nn.Module,
    sides: Sequence[Sequence[T]],
    length: Callable[[T], int],
    collate: Callable[[list[T]], dict[str, torch.Tensor]],
    unit: str,
) -> dict[str, Any]:
    """Train on the first of `sides`, keep the weights that do best on the second, and describe the run."""
    training, validation = sides[0], sorted(sides[1], key=length)
    if not training:
        raise InputError(f"No {unit} are left to train on. The job's log says what was left out.")
    schedule = Schedule.pick(order.settings, checks_per_epoch=CHECKS_PER_EPOCH, patience=PATIENCE)

    def validate() -> dict[str, float]:
        size, device, total = schedule.batch_size, best_device(), 0.0
        for start in range(0, len(validation), size):
            rows = validation[start : start + size]
            total += len(rows) * network(**{key: part.to(device) for key, part in collate(rows).items()})["loss"].item()
        return {"loss": total / len(validation), "score": -total / len(validation)}

    run.log(f"Training on {len(training):,} {unit}, with {len(validation):,} held out for validation.")
    checks = fit(
        network,
        [length(row) for row in training],
        lambda rows: collate([training[row] for row in rows]),
        schedule,
        order.scratch,
        validate=validate if validation else None,
        on_step=lambda done, total: run.progress(done, total, "Training"),
        on_point=run.plot,
    )
    figures: dict[str, Any] = {f"Training {unit}": len(training), f"Validation {unit}": len(validation)}
    summary = f"Trained on {len(training):,} {unit} for {checks[-1]['epoch'] if checks else schedule.epochs:g} epochs."
    if checks:
        best = max(checks, key=lambda check: check["score"])
        figures |= {"Validation loss a token": round(best["loss"], 3), "Epoch kept": best["epoch"]}
        summary += f" Validation loss {best['loss']:.2f} a token."
    return {"summary": summary, "figures": figures}
