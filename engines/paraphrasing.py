"""The prompt and the training batches of a T5 paraphraser."""

import re
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

# The prompt of the PAWS paraphrasers on the hub, so that theirs and ours are used alike.
PROMPT = "paraphrase: "
IGNORED = -100

Pair = tuple[list[int], list[int]]


def untokenise(text: str) -> str:
    """Undo PAWS's spaces around punctuation, or the model would write them and give its samples away."""
    text = re.sub(r"(?:``|'') (.+?) (?:``|'')", r'"\1"', text)
    text = re.sub(r" (?=(?:[.,;:!?%)]|'s?|n't)(?: |$))", "", text)
    return text.replace("( ", "(")


def encode_pairs(tokenizer: Any, pairs: Sequence[tuple[str, str]]) -> list[Pair]:
    if not pairs:
        return []
    sources = tokenizer([PROMPT + source for source, _ in pairs])["input_ids"]
    targets = tokenizer(text_target=[target for _, target in pairs])["input_ids"]
    return list(zip(sources, targets, strict=True))


def collate(pairs: Sequence[Pair], tokenizer: Any) -> dict[str, Tensor]:
    sources = tokenizer.pad({"input_ids": [source for source, _ in pairs]}, return_tensors="pt")
    labels = pad_sequence([torch.tensor(target) for _, target in pairs], batch_first=True, padding_value=IGNORED)
    return {**sources, "labels": labels}
