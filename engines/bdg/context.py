"""What the network reads: [CLS] passage [SEP] question [SEP] answer [SEP], with the passage cut to its best part."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

Ids = list[int]


@dataclass(frozen=True)
class Context:
    ids: Ids
    answer: Ids
    # The most tokens that a distractor may have, without its [SEP]. Below 1 if question and answer do not fit.
    room: int


def encode_contexts(
    tokenizer: Any, rows: Sequence[tuple[str, str, str]], passage_tokens: int, positions: int
) -> list[Context]:
    """One context for each (passage, question, answer). Only the passage is ever cut."""
    ids = encode_texts(tokenizer, [text for row in rows for text in row])
    first, separator = tokenizer.cls_token_id, tokenizer.sep_token_id
    contexts = []
    for passage, question, answer in ([ids[text] for text in row] for row in rows):
        asked = [separator, *question, separator, *answer, separator]
        free = positions - len(asked) - 2
        room = min(2 * len(answer) + 16, free)
        shown = nearest_part(passage, question, answer, max(0, min(passage_tokens, free - room)))
        contexts.append(Context([first, *shown, *asked], answer, room))
    return contexts


def encode_texts(tokenizer: Any, texts: Sequence[str]) -> dict[str, Ids]:
    distinct = list(dict.fromkeys(texts))
    # A "[SEP]" in a user's text stays text.
    found = tokenizer(distinct, add_special_tokens=False, split_special_tokens=True)["input_ids"] if texts else []
    return dict(zip(distinct, found, strict=True))


def nearest_part(passage: Ids, question: Ids, answer: Ids, size: int) -> Ids:
    """The `size` tokens in a row that share most with the answer and the question. Rare tokens count most."""
    if len(passage) <= size:
        return passage
    counts = Counter(passage)
    worth = dict.fromkeys(question, 1000) | dict.fromkeys(answer, 2000)
    sums = [0, *accumulate(worth.get(token, 0) // counts[token] ** 2 for token in passage)]
    totals = [sums[start + size] - sums[start] for start in range(len(passage) - size + 1)]
    best = max(totals)
    # Among windows that are nearly as good, the middle one has the match at its centre, not at an edge.
    low = high = totals.index(best)
    while low > 0 and totals[low - 1] >= 0.9 * best:
        low -= 1
    while high + 1 < len(totals) and totals[high + 1] >= 0.9 * best:
        high += 1
    start = (low + high) // 2
    return passage[start : start + size]
