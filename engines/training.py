"""The one training loop, on transformers' Trainer: grouped batches, bf16, early stopping and resume."""

import math
import random
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import torch
from accelerate.utils import broadcast_object_list, wait_for_everyone
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from engines.devices import best_device, has_fast_bf16
from engines.errors import InputError

SAVE_EVERY_SECONDS = 180.0
LOSS_POINTS = 150
POOL_BATCHES = 512  # Rows are sorted within pools of this many batches, so that each epoch pairs them anew.
OUR_STATE = "checks.pt"

Check = dict[str, float]


@dataclass(frozen=True)
class Schedule:
    epochs: float = 3
    learning_rate: float = 3e-5
    batch_size: int = 16
    seed: int = 47
    adam_epsilon: float = 1e-8
    warmup: float = 0.06  # The share of the steps over which the rate rises. With `decay` it then falls to 0.
    decay: bool = True
    weight_decay: float = 0.01
    checks_per_epoch: int = 1
    patience: int = 0  # Stop after this many checks without a better score, and keep the best. 0 keeps the last.

    @classmethod
    def pick(cls, settings: Mapping[str, Any], **fixed: Any) -> Self:
        return cls(**{field.name: settings[field.name] for field in fields(cls) if field.name in settings} | fixed)


def plan_batches(lengths: Sequence[int], schedule: Schedule) -> list[list[int]]:
    """Every batch of the run, in order. Rows of a batch have similar lengths, so little of it is padding."""
    draw, size, batches = random.Random(schedule.seed), schedule.batch_size, []
    for epoch in range(math.ceil(schedule.epochs)):
        rows = draw.sample(range(len(lengths)), math.ceil(len(lengths) * min(1, schedule.epochs - epoch)))
        grouped = []
        for start in range(0, len(rows), size * POOL_BATCHES):
            pool = sorted(rows[start : start + size * POOL_BATCHES], key=lengths.__getitem__, reverse=True)
            grouped += [pool[first : first + size] for first in range(0, len(pool), size)]
        batches += draw.sample(grouped, len(grouped))
    return batches


def fit(
    network: torch.nn.Module,
    lengths: Sequence[int],
    collate: Callable[[list[int]], Mapping[str, Any]],
    schedule: Schedule,
    folder: Path,
    *,
    optimizer: torch.optim.Optimizer | None = None,
    validate: Callable[[], Check] | None = None,
    on_step: Callable[[int, int], None] = lambda done, total: None,
    on_point: Callable[[str, int, float], None] = lambda series, step, value: None,
) -> list[Check]:
    """Train `network` in place, and return what `validate` said at each check.

    `collate(row numbers)` makes a batch, and `network(**batch)` returns its "loss". `validate` returns figures
    by name, of which "score" (higher is better) picks the best weights and the others go to `on_point`.
    `on_step` may raise to stop the run; a later call with the same `folder` resumes from its last save.
    Without an `optimizer` it is AdamW. Processes that torchrun started share out each batch.
    """
    batches, device = plan_batches(lengths, schedule), best_device()
    arguments = _OneDevice(
        output_dir=str(folder),
        # The Trainer sees each planned batch as one row, and the whole run as one epoch.
        per_device_train_batch_size=1,
        num_train_epochs=1,
        train_sampling_strategy="sequential",
        remove_unused_columns=False,
        learning_rate=schedule.learning_rate,
        adam_epsilon=schedule.adam_epsilon,
        warmup_steps=round(schedule.warmup * len(batches)),
        lr_scheduler_type="linear" if schedule.decay else "constant_with_warmup",
        weight_decay=schedule.weight_decay,
        seed=schedule.seed,
        use_cpu=device.type == "cpu",
        bf16=has_fast_bf16(device),
        logging_steps=max(1, len(batches) // LOSS_POINTS),
        logging_nan_inf_filter=False,
        save_strategy="no",
        disable_tqdm=True,
    )
    # The Trainer deals its rows to the processes in turn. None may go without, however small the batch.
    processes = arguments.world_size
    shares = [batch[rank::processes] or batch[:1] for batch in batches for rank in range(processes)]
    watch = _Watch(network, schedule, folder, len(lengths), validate, on_step, on_point)
    trainer = Trainer(
        network,
        arguments,
        train_dataset=shares,
        data_collator=lambda one: collate(one[0]),
        callbacks=[watch],
        optimizers=(optimizer, None),
    )
    trainer.remove_callback(PrinterCallback)
    try:
        trainer.train(resume_from_checkpoint=watch.resume())
    except torch.OutOfMemoryError:
        raise InputError("The device ran out of memory. Lower --batch-size, or choose a smaller --model.") from None
    trainer.accelerator.unwrap_model(network, keep_fp32_wrapper=False)
    network.load_state_dict(watch.best, strict=False)
    network.eval()
    return watch.checks


class _OneDevice(TrainingArguments):
    @property
    def n_gpu(self) -> int:
        """Otherwise the Trainer spreads over every GPU of the host, the other workers' too."""
        return min(1, super().n_gpu)


@dataclass
class _Watch(TrainerCallback):
    network: torch.nn.Module
    schedule: Schedule
    folder: Path
    rows: int
    validate: Callable[[], Check] | None
    report_step: Callable[[int, int], None]
    report_point: Callable[[str, int, float], None]

    def __post_init__(self) -> None:
        self.checks: list[Check] = []
        self.best: dict[str, torch.Tensor] = {}
        self.saved_at = time.monotonic()

    def resume(self) -> str | None:
        """The last whole save. Our own file is written last, so a save that was cut short lacks it."""
        whole = [path.parent for path in self.folder.glob(f"checkpoint-*/{OUR_STATE}")]
        if not whole:
            return None
        last = max(whole, key=lambda path: int(path.name.rpartition("-")[2]))
        self.checks, self.best = torch.load(last / OUR_STATE, weights_only=True)
        return str(last)

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.report_step(state.global_step, state.max_steps)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        step, last = state.global_step, state.global_step == state.max_steps
        self.report_step(step, state.max_steps)
        per_epoch = math.ceil(self.rows / self.schedule.batch_size)
        checks = self.schedule.checks_per_epoch
        if self.validate and (last or step * checks // per_epoch > (step - 1) * checks // per_epoch):
            control.should_training_stop = self._check(self.validate, step, step / per_epoch) or last
            since = self.checks[-2]["step"] if len(self.checks) > 1 else 0
            if losses := [line["loss"] for line in state.log_history if line["step"] >= since]:
                self.checks[-1]["training_loss"] = sum(losses) / len(losses)
        due = _as_first_process(time.monotonic() - self.saved_at >= SAVE_EVERY_SECONDS)
        control.should_save = due and not (last or control.should_training_stop)

    def _check(self, validate: Callable[[], Check], step: int, epoch: float) -> bool:
        """Score the network, and say whether patience has run out."""
        self.network.eval()
        with torch.no_grad():
            figures = _as_first_process(validate())
        for name in figures.keys() - {"score"}:
            self.report_point(f"validation {name}", step, figures[name])
        self.checks.append({"step": step, "epoch": round(epoch, 2), **figures})
        if not self.schedule.patience:
            return False
        since_best = len(self.checks) - 1 - max(range(len(self.checks)), key=lambda n: self.checks[n]["score"])
        if since_best == 0:
            trained = (item for item in self.network.named_parameters() if item[1].requires_grad)
            self.best = {name: weights.detach().to("cpu", copy=True) for name, weights in trained}
        return since_best >= self.schedule.patience

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if "loss" in logs:
            if not math.isfinite(logs["loss"]):
                raise InputError("The loss is no longer a number. Lower --learning-rate.")
            self.report_point("training loss", state.global_step, logs["loss"])

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        wait_for_everyone()
        if state.is_world_process_zero:
            latest = self.folder / f"checkpoint-{state.global_step}"
            torch.save((self.checks, self.best), latest / "partial")
            (latest / "partial").replace(latest / OUR_STATE)
            for earlier in set(self.folder.glob("checkpoint-*")) - {latest}:
                shutil.rmtree(earlier)
        self.saved_at = time.monotonic()


def _as_first_process[T](value: T) -> T:
    """Processes that decided for themselves could part ways, and wait for each other for ever."""
    return broadcast_object_list([value])[0]
