"""A reader: a network that points at the start and the end of an answer, and the ways to feed it a long context."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from transformers import AutoModelForQuestionAnswering

import engines.reading.bidaf  # noqa: F401  (It makes itself known to the Auto classes.)
from engines.batching import map_batches
from engines.devices import best_device, has_fast_bf16
from engines.int8 import linear_layers, quantize
from engines.loading import load_model, load_tokenizer
from engines.reading.examples import Example, Prediction, Span
from engines.reading.windows import Cutter, Window
from engines.scoring import BATCH_TOKENS

WINDOW_TOKENS = 384
ENCODER_TOKENS = 512
LONG_TOKENS = 2048  # For the networks that were built for long contexts.
MAX_ANSWER_TOKENS = 30
EXAMPLES_AT_ONCE = 64  # Enough to sort into full batches, and few enough to report progress between.
REMEMBERED_WINDOWS = 4096
NOTHING = -1e9  # The score of no span at all. JSON has no infinity.
# Their code uses a linear layer only by calling it, so an 8-bit one can take its place.
QUANTIZED = {"bert", "distilbert", "roberta", "xlm-roberta"}


class Reader:
    def __init__(self, network: Any, tokenizer: Any) -> None:
        config = network.config
        self.device = best_device()
        self.network, self.tokenizer, self.cutter = network.to(self.device), tokenizer, Cutter(tokenizer)
        self.limit = min(
            LONG_TOKENS if config.model_type in ("bidaf", "reformer") else ENCODER_TOKENS,
            getattr(config, "max_position_embeddings", LONG_TOKENS),
            tokenizer.model_max_length,
        )
        # Reformer trains on whole chunks only. For the others, fewer shapes mean fewer compilations on a CPU.
        reformer = config.model_type == "reformer"
        self.multiple = int(np.lcm(config.lsh_attn_chunk_length, config.local_attn_chunk_length)) if reformer else 4
        # Reversible layers run again in the backward pass, outside autocast, and must give the same values.
        self.bf16 = has_fast_bf16(self.device) and config.model_type not in ("bidaf", "reformer")
        self._scored: dict[bytes, np.ndarray] | None = None

    @classmethod
    def load(cls, folder: str | Path, *, full_precision: bool = False) -> Self:
        reader = cls(load_model(AutoModelForQuestionAnswering, folder), load_tokenizer(folder))
        reader.freeze(full_precision=full_precision)
        return reader

    def freeze(self, *, full_precision: bool = False) -> None:
        """Make it quick at reading. It can then be neither trained nor saved."""
        self._scored = {}
        self.bf16 &= not full_precision
        base = self.network.base_model
        if self.bf16:
            for _, _, layer in linear_layers(base):
                layer.to(torch.bfloat16)  # Once, where autocast would do it for every batch.
        elif not full_precision and base.config.model_type in QUANTIZED:
            quantize(base)

    def save(self, folder: Path) -> None:
        self.network.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def windows(self, example: Example, *, slide: bool, part: Span | None = None) -> list[Window]:
        size = min(WINDOW_TOKENS, self.limit) if slide else self.limit
        return self.cutter.cut(example, part or (0, len(example.context)), size, slide=slide)

    def batch(self, windows: Sequence[Window]) -> dict[str, Tensor]:
        return self.cutter.pad(windows, self.multiple)

    def logits(self, batch: Mapping[str, Tensor]) -> Tensor:
        """[rows, start or end, tokens]. Padding scores too low to count."""
        batch = {key: values.to(self.device) for key, values in batch.items()}
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16):
            output = self.network(**batch)
        both = torch.stack([output.start_logits, output.end_logits], dim=1).float()
        return both.masked_fill(batch["attention_mask"][:, None] == 0, -1e4)

    def score(self, windows: Sequence[Window]) -> list[np.ndarray]:
        """Each window's logits. Pruning mostly leaves the original paragraph, which need not be read twice."""
        if self._scored is None:
            return self._score(windows)
        keys = [window.ids.tobytes() for window in windows]
        new = {key: window for key, window in zip(keys, windows, strict=True) if key not in self._scored}
        scored = self._scored | dict(zip(new, self._score(list(new.values())), strict=True))
        self._scored = dict(list(scored.items())[-REMEMBERED_WINDOWS:])
        return [scored[key] for key in keys]

    def _score(self, windows: Sequence[Window]) -> list[np.ndarray]:
        @torch.no_grad()
        def run(rows: list[int]) -> list[np.ndarray]:
            return list(self.logits(self.batch([windows[row] for row in rows])).cpu().numpy())

        # Padding moves the edges of Reformer's chunks, so its rows go alone and score alike in any company.
        alone = 1 if self.network.config.model_type == "reformer" else None
        return map_batches(run, [len(window.ids) for window in windows], BATCH_TOKENS[self.device.type], alone)

    def read(
        self, examples: Sequence[Example], parts: Sequence[Mapping[Span, float]] | None = None, *, slide: bool = True
    ) -> list[Prediction]:
        """The best span of each context, or of its `parts`, each of which adds its own score to its spans'."""
        jobs = [
            (row, window, bonus)
            for row, example in enumerate(examples)
            for part, bonus in (parts[row] if parts else {(0, len(example.context)): 0.0}).items()
            for window in self.windows(example, slide=slide, part=part)
        ]
        best = [Prediction((0, 0), "", NOTHING)] * len(examples)
        for (row, window, bonus), logits in zip(jobs, self.score([job[1] for job in jobs]), strict=True):
            found = best_span(examples[row], window, logits)
            if found.score + bonus > best[row].score:
                best[row] = found._replace(score=found.score + bonus)
        return best


def best_span(example: Example, window: Window, logits: np.ndarray) -> Prediction:
    starts, ends = logits[:, window.first : window.first + len(window.offsets)]
    ends = np.pad(ends, (0, MAX_ANSWER_TOKENS - 1), constant_values=-np.inf)
    scores = starts[:, None] + np.lib.stride_tricks.sliding_window_view(ends, MAX_ANSWER_TOKENS)  # [start, length - 1]
    first, more = divmod(int(scores.argmax()), MAX_ANSWER_TOKENS)
    start, end = int(window.offsets[first, 0]), int(window.offsets[first + more, 1])
    text = example.context[start:end]
    start += len(text) - len(text.lstrip())  # Some tokenizers count the space before a word as part of it.
    return Prediction((start, start + len(text.strip())), text.strip(), float(scores.max()))
