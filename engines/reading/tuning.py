"""Training a reader, and its loss."""

import random
import statistics
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from engines.reading.examples import Example
from engines.reading.metrics import f1
from engines.reading.reader import EXAMPLES_AT_ONCE, Reader, best_span
from engines.reading.windows import NO_ANSWER, Window
from engines.training import Check, Schedule, fit


class _Loss(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.network, self.reader = reader.network, reader

    def forward(self, targets: Tensor, **batch: Tensor) -> dict[str, Tensor]:
        return {"loss": cross_entropy(self.reader.logits(batch).flatten(0, 1), targets.flatten())}


def tune(
    reader: Reader,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    schedule: Schedule,
    folder: Path,
    *,
    slide: bool,
    on_step: Callable[[int, int], None],
    on_point: Callable[[str, int, float], None],
    on_check: Callable[[], None],
) -> list[Check]:
    """Train in place. `on_check` is called now and then while the held-out examples are read."""
    draw, rows = random.Random(schedule.seed), []
    for example in examples:
        aimed = [(window, window.target(example.spans)) for window in reader.windows(example, slide=slide)]
        # Most windows of a long context hold no answer. All of them would teach the reader to find none.
        empty = [row for row in aimed if row[1] == NO_ANSWER]
        rows += [row for row in aimed if row[1] != NO_ANSWER] + draw.sample(empty, min(1, len(empty)))

    def collate(numbers: list[int]) -> dict[str, Tensor]:
        windows, targets = zip(*(rows[number] for number in numbers), strict=True)
        return reader.batch(windows) | {"targets": torch.tensor(targets)}

    def validate() -> Check:
        figures = assess(reader, held_out, slide=slide, on_batch=on_check)
        return figures | {"score": figures["F1"]}

    optimizer = None
    if reader.network.config.model_type == "bidaf":
        trained = [weights for weights in reader.network.parameters() if weights.requires_grad]
        optimizer = torch.optim.Adadelta(trained, schedule.learning_rate, weight_decay=schedule.weight_decay)
    lengths = [len(window.ids) for window, _ in rows]
    return fit(
        _Loss(reader),
        lengths,
        collate,
        schedule,
        folder,
        optimizer=optimizer,
        validate=validate,
        on_step=on_step,
        on_point=on_point,
    )


def assess(reader: Reader, examples: Sequence[Example], *, slide: bool, on_batch: Callable[[], None]) -> Check:
    """The mean loss of the windows and the mean F1 of the answers, from one reading."""
    losses, scores = [], []
    for start in range(0, len(examples), EXAMPLES_AT_ONCE):
        on_batch()
        batch = examples[start : start + EXAMPLES_AT_ONCE]
        cut: list[list[Window]] = [reader.windows(example, slide=slide) for example in batch]
        logits = iter(reader.score([window for windows in cut for window in windows]))
        for example, windows in zip(batch, cut, strict=True):
            found = []
            for window, scored in zip(windows, logits, strict=False):
                losses.append(
                    float(cross_entropy(torch.from_numpy(scored), torch.tensor(window.target(example.spans))))
                )
                found.append(best_span(example, window, scored))
            scores.append(f1(max(found, key=lambda one: one.score).text, example.answers) if found else 0.0)
    return {"loss": statistics.fmean(losses), "F1": statistics.fmean(scores)}
