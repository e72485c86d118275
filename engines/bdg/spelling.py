"""From word pieces back to text. An uncased BERT loses capitals, accents and spacing; the passage still has them."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from typing import Any

from engines.bdg.context import Ids

NO_SPACE_BEFORE = frozenset(".,;:!?%)]'’-/")
NO_SPACE_AFTER = frozenset("([$£'’-/")


@dataclass
class _Usage:
    """How some texts write their words. Keys are words as the tokenizer normalises them."""

    alone: dict[str, str] = field(default_factory=lambda: {"i": "I"})
    opening: dict[str, str] = field(default_factory=dict)  # Here a capital may only mark a sentence's start.
    pairs: dict[tuple[str, str], tuple[str, str, str]] = field(default_factory=dict)  # (first, gap, second)


def respell(tokenizer: Any, outputs: Sequence[Ids], sources: Sequence[str], ordinary: Set[str]) -> list[str]:
    """Each output as text, written as `sources` write the same words. Earlier sources count first.

    `ordinary` words are no names, even where they open a sentence.
    """
    usage = _Usage()
    for source in sources:
        _learn(usage, tokenizer, source, ordinary)
    return [_spell(usage, [word for word, _, _ in _words(tokenizer, ids)]) for ids in outputs]


def _words(tokenizer: Any, ids: Ids) -> list[tuple[str, int, int]]:
    """(word, its first piece, its last piece)."""
    words: list[tuple[str, int, int]] = []
    for at, piece in enumerate(tokenizer.convert_ids_to_tokens(ids)):
        if piece.startswith("##") and words:
            words[-1] = (words[-1][0] + piece[2:], words[-1][1], at)
        else:
            words.append((piece.removeprefix("##"), at, at))
    return words


def _learn(usage: _Usage, tokenizer: Any, text: str, ordinary: Set[str]) -> None:
    encoded = tokenizer(text, add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True)
    offsets = encoded["offset_mapping"]
    before, written_before, end = "", "", 0
    for word, first, last in _words(tokenizer, encoded["input_ids"]):
        start = offsets[first][0]
        written = text[start : offsets[last][1]]
        if written.istitle() and (not before or before in '"“' or (before in ".!?:" and start > end)):
            written = usage.opening[word] = written.lower() if word in ordinary else written
        elif written == written.lower() or word not in usage.alone:
            usage.alone[word] = written
        usage.pairs.setdefault((before, word), (written_before, " " * (start > end), written))
        before, written_before, end = word, written, offsets[last][1]


def _spell(usage: _Usage, words: list[str]) -> str:
    text, quoting = "", False
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        left, right = usage.pairs.get((before, word)) if before else None, usage.pairs.get((word, after))
        if left:
            gap = left[1]
        else:
            closes = word in NO_SPACE_BEFORE or (quoting and '"' in (before, word))
            gap = "" if not before or closes or before in NO_SPACE_AFTER else " "
        quoting ^= word == '"'
        known = usage.alone.get(word) or usage.opening.get(word, word)
        text += gap + (left[2] if left else right[0] if right else known)
    return text
