"""Tokenizers for the readers that start from scratch, and word vectors from a file."""

import gzip
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import PreTrainedTokenizerFast

from engines.errors import InputError

SPECIALS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
PIECES = 8000
COMMON_WORDS = 100_000  # Files of vectors list the commonest words first.


def learn_pieces(texts: Iterable[str]) -> Any:
    """Word pieces, so that a name never seen in training still matches between question and context."""
    tokenizer = _tokenizer(models.BPE(unk_token="[UNK]"))
    tokenizer.train_from_iterator(
        texts, trainers.BpeTrainer(vocab_size=PIECES, special_tokens=SPECIALS, show_progress=False)
    )
    return _wrapped(tokenizer)


def read_vectors(path: Path, texts: Iterable[str]) -> tuple[Any, np.ndarray]:
    """A tokenizer of whole words and their vectors: the file's commonest words, and those of `texts`."""
    splitter = _tokenizer(models.BPE())
    normalised = splitter.normalizer.normalize_str
    used = {word for text in texts for word, _ in splitter.pre_tokenizer.pre_tokenize_str(normalised(text))}
    vectors: dict[str, np.ndarray] = {}
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            rows = ((number, line) for number, line in enumerate(file, 1) if line.strip())
            first = next(rows, (1, ""))
            if len(first[1].split()) == 2:  # word2vec and fastText begin with the table's size.
                first = next(rows, (2, ""))
            width = len(first[1].split()) - 1
            for number, line in chain([first], rows):
                word, *cells = line.rsplit(None, width) or [""]
                word = normalised(word)
                if word not in vectors and (len(vectors) < COMMON_WORDS or word in used):
                    vectors[word] = _vector(cells, width, f"Line {number} of {path.name}")
    except (UnicodeDecodeError, gzip.BadGzipFile, EOFError):
        raise InputError(f"{path.name} is not UTF-8 text. Word vectors must be in GloVe's text format.") from None
    if used.isdisjoint(vectors):
        raise InputError(f"{path.name} has a vector for no word of the training questions.")
    numbers = {word: number for number, word in enumerate([*SPECIALS, *vectors])}
    table = np.stack(list(vectors.values()))
    specials = np.random.default_rng(0).normal(0, table.std(), (len(SPECIALS), width)).astype(np.float32)
    return _wrapped(_tokenizer(models.WordLevel(numbers, unk_token="[UNK]"))), np.concatenate([specials, table])


def _vector(cells: list[str], width: int, place: str) -> np.ndarray:
    try:
        vector = np.array(cells, dtype=np.float32)
    except ValueError:
        vector = np.empty(0, dtype=np.float32)
    if width < 2 or len(vector) != width or not np.isfinite(vector).all():
        raise InputError(f"{place} should be a word and its numbers, as many on every line, with spaces between.")
    return vector


def _tokenizer(model: Any) -> Tokenizer:
    tokenizer = Tokenizer(model)
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(*((one, SPECIALS.index(one)) for one in ("[SEP]", "[CLS]")))
    return tokenizer


def _wrapped(tokenizer: Tokenizer) -> Any:
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        model_input_names=["input_ids", "token_type_ids", "attention_mask"],
        **dict(zip(("pad_token", "unk_token", "cls_token", "sep_token"), SPECIALS, strict=True)),
    )
