"""The pair scorer: text pairs in, class probabilities out. Screening and graders share it."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from engines.batching import map_batches
from engines.devices import best_device
from engines.encoder import freeze_for_scoring, pair_logits, text_vectors
from engines.errors import InputError
from engines.loading import load_model, load_tokenizer

Pair = tuple[str, str]
Encoded = dict[str, list[int]]
OnBatch = Callable[[int], None] | None

NLI_CLASSES = ("entailment", "neutral", "contradiction")
MAX_TOKENS = 512
# A CPU is fastest while a batch's activations stay in its cache; a GPU wants to be filled.
BATCH_TOKENS = {"cpu": 1024, "cuda": 32768}
# Each new shape costs a CPU's matrix library a compilation, and a GPU in training a recording.
LENGTH_STEP = {"cpu": 4, "cuda": 32}


def padded_length(tokens: int, device: torch.device) -> int:
    return tokens + -tokens % LENGTH_STEP[device.type]


class PairScorer:
    def __init__(self, folder: str | Path, model: Any = None) -> None:
        """Load the classifier in `folder`, or score with `model`, which is being trained from that folder."""
        self.folder = folder
        self.device = best_device()
        if model is None:
            model = freeze_for_scoring(load_model(AutoModelForSequenceClassification, folder), self.device)
        self.model = model
        self.tokenizer = load_tokenizer(folder)
        self._specials = re.compile("|".join(map(re.escape, self.tokenizer.all_special_tokens)))
        self.labels = [label.lower() for _, label in sorted(model.config.id2label.items())]
        positions = getattr(model.config, "max_position_embeddings", MAX_TOKENS)
        self.max_tokens = min(MAX_TOKENS, self.tokenizer.model_max_length, positions)

    def encode(self, pairs: Sequence[Pair]) -> list[Encoded]:
        """Token ids for each pair, cut to `max_tokens`, longer side first."""
        return self._encode(*zip(*pairs, strict=True)) if pairs else []

    def _encode(self, *sides: Sequence[str]) -> list[Encoded]:
        # "[SEP]" typed into an answer must not end it. DeBERTa's vocabulary defeats split_special_tokens.
        plain = ([self._specials.sub(" ", text) for text in side] for side in sides)
        columns = self.tokenizer(*plain, truncation=True, max_length=self.max_tokens)
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def pad(self, rows: Sequence[Encoded]) -> dict[str, torch.Tensor]:
        length = min(self.max_tokens, padded_length(max(len(row["input_ids"]) for row in rows), self.device))
        batch = {}
        for key in rows[0]:
            filler = self.tokenizer.pad_token_id if key == "input_ids" else 0
            ids = np.full((len(rows), length), filler, dtype=np.int64)
            for padded, row in zip(ids, rows, strict=True):
                padded[: len(row[key])] = row[key]
            batch[key] = torch.from_numpy(ids)
        return batch

    def logits(self, pairs: Sequence[Pair], on_batch: OnBatch = None) -> np.ndarray:
        """One row a pair, one column for each of `labels`."""
        return self._run(pair_logits, self.encode(pairs), on_batch).reshape(len(pairs), len(self.labels))

    def vectors(self, texts: Sequence[str], on_batch: OnBatch = None) -> np.ndarray:
        """One row a text, from its first `max_tokens`. Texts that mean alike lie close."""
        return self._run(text_vectors, self._encode(texts), on_batch)

    def _run(self, forward: Callable[..., torch.Tensor], encoded: Sequence[Encoded], on_batch: OnBatch) -> np.ndarray:
        @torch.no_grad()
        def run(rows: list[int]) -> list[np.ndarray]:
            batch = {key: ids.to(self.device) for key, ids in self.pad([encoded[row] for row in rows]).items()}
            return list(forward(self.model, batch).cpu().numpy())

        lengths = [len(row["input_ids"]) for row in encoded]
        return np.array(map_batches(run, lengths, BATCH_TOKENS[self.device.type], on_batch=on_batch), dtype=np.float32)

    def probabilities(self, pairs: Sequence[Pair], on_batch: OnBatch = None) -> np.ndarray:
        return torch.from_numpy(self.logits(pairs, on_batch)).softmax(dim=1).numpy()

    def nli(self, pairs: Sequence[Pair], on_batch: OnBatch = None) -> np.ndarray:
        """For (premise, hypothesis) pairs, the columns entailment, neutral and contradiction."""
        columns = self.nli_columns()
        return self.probabilities(pairs, on_batch)[:, columns]

    def nli_columns(self) -> list[int]:
        if not set(NLI_CLASSES) <= set(self.labels):
            raise InputError(
                f"Expected an NLI model, with the classes {', '.join(NLI_CLASSES)}; "
                f"the model in {self.folder} has {', '.join(self.labels)}."
            )
        return [self.labels.index(name) for name in NLI_CLASSES]
