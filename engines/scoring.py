"""The pair scorer: text pairs in, class probabilities out. Screening and graders share it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from engines.batching import map_batches
from engines.devices import best_device, has_fast_bf16
from engines.errors import InputError
from engines.loading import load_model, load_tokenizer

Pair = tuple[str, str]
OnBatch = Callable[[int], None] | None

NLI_CLASSES = ("entailment", "neutral", "contradiction")
MAX_TOKENS = 512
# A CPU is fastest while a batch's activations stay in its cache; a GPU wants to be filled.
BATCH_TOKENS = {"cpu": 1024, "cuda": 32768}


class PairScorer:
    def __init__(self, folder: str | Path) -> None:
        self.folder = folder
        self.device = best_device()
        self.tokenizer = load_tokenizer(folder)
        dtype = torch.bfloat16 if has_fast_bf16(self.device) else torch.float32
        self.model = load_model(AutoModelForSequenceClassification, folder, dtype=dtype).to(self.device)
        self.labels = [label.lower() for _, label in sorted(self.model.config.id2label.items())]
        self.max_tokens = min(MAX_TOKENS, self.tokenizer.model_max_length)

    def logits(self, pairs: Sequence[Pair], on_batch: OnBatch = None) -> np.ndarray:
        """One row a pair, one column for each of `labels`. A pair is cut to `max_tokens`, longer side first."""
        if not pairs:
            return np.zeros((0, len(self.labels)), dtype=np.float32)
        encoded = self.tokenizer(*map(list, zip(*pairs, strict=True)), truncation=True, max_length=self.max_tokens)

        @torch.inference_mode()
        def score(rows: list[int]) -> list[np.ndarray]:
            batch = self.tokenizer.pad({key: [encoded[key][row] for row in rows] for key in encoded}, return_tensors="pt")
            return list(self.model(**batch.to(self.device)).logits.float().cpu().numpy())

        lengths = [len(ids) for ids in encoded["input_ids"]]
        return np.stack(map_batches(score, lengths, BATCH_TOKENS[self.device.type], on_batch=on_batch))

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
