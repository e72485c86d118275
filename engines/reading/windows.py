"""Cutting a question and a stretch of its context into inputs that fit a network."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer

from engines.reading.examples import Example, Span

MAX_QUESTION_TOKENS = 64
NO_ANSWER = (0, 0)  # A window without an answer points at its first token, as in SQuAD 2.0.


class Window(NamedTuple):
    ids: np.ndarray
    types: np.ndarray
    first: int  # The position of its first context token.
    offsets: np.ndarray  # [context tokens, 2]: each one's span in the whole context.

    def target(self, spans: Sequence[Span]) -> tuple[int, int]:
        """The first and last token of the first span that lies wholly inside."""
        for start, end in spans:
            if self.offsets[0, 0] <= start and end <= self.offsets[-1, 1]:
                inside = np.flatnonzero((self.offsets[:, 1] > start) & (self.offsets[:, 0] < end))
                if len(inside):
                    return self.first + int(inside[0]), self.first + int(inside[-1])
        return NO_ANSWER


class Cutter:
    def __init__(self, tokenizer: Any) -> None:
        self.backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self.backend.no_truncation()
        self.backend.no_padding()
        self.backend.encode_special_tokens = True  # "[SEP]" in a passage is only text.
        self.padding = tokenizer.pad_token_id or 0
        self.takes_types = "token_type_ids" in tokenizer.model_input_names

    def cut(self, example: Example, part: Span, size: int, *, slide: bool) -> list[Window]:
        """Windows of at most `size` tokens that overlap by a third; without `slide`, only the first."""
        question = self.backend.encode(example.question, add_special_tokens=False)
        question.truncate(min(MAX_QUESTION_TOKENS, size // 4))
        context = self.backend.encode(example.context[part[0] : part[1]], add_special_tokens=False)
        if not len(context):
            return []
        # Laid out once, with the whole context; the windows are slices of that.
        pair = self.backend.post_process(question, context)
        ids, types, offsets = np.array(pair.ids), np.array(pair.type_ids), np.array(context.offsets) + part[0]
        first = int(np.flatnonzero(np.array(pair.special_tokens_mask) == 0)[-len(context)])
        room, overlap = size - (len(ids) - len(context)), size // 3
        windows = []
        for start in range(0, max(1, len(context) - overlap), room - overlap) if slide else [0]:
            end = min(start + room, len(context))
            kept = np.r_[:first, first + start : first + end, first + len(context) : len(ids)]
            windows.append(Window(ids[kept].astype(np.int32), types[kept].astype(np.int8), first, offsets[start:end]))
        return windows

    def pad(self, windows: Sequence[Window], multiple: int) -> dict[str, torch.Tensor]:
        length = -(-max(len(window.ids) for window in windows) // multiple) * multiple
        ids = np.full((len(windows), length), self.padding, dtype=np.int64)
        mask, types = np.zeros_like(ids), np.zeros_like(ids)
        for row, window in enumerate(windows):
            used = len(window.ids)
            ids[row, :used], mask[row, :used], types[row, :used] = window.ids, 1, window.types
        batch = {"input_ids": ids, "attention_mask": mask} | ({"token_type_ids": types} if self.takes_types else {})
        return {key: torch.from_numpy(values) for key, values in batch.items()}
