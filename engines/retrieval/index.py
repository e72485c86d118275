"""BM25 over titled passages."""

import logging
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Self

# Importing bm25s starts JAX where that is installed, which would take three quarters of a GPU's memory.
os.environ.setdefault("JAX_PLATFORMS", "cpu")

import bm25s
import numpy as np
from bm25s.stopwords import STOPWORDS_EN_PLUS

from engines.errors import InputError
from engines.lexical import tokens

STOPWORDS = frozenset(STOPWORDS_EN_PLUS)
logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets itself to DEBUG.


def terms(text: str) -> list[str]:
    return [word for word in tokens(text) if word not in STOPWORDS]


class Index:
    def __init__(self, bm25: bm25s.BM25) -> None:
        self.bm25 = bm25

    @classmethod
    def build(cls, texts: Iterable[str]) -> Self:
        vocabulary: dict[str, int] = {}
        ids = [[vocabulary.setdefault(term, len(vocabulary)) for term in terms(text)] for text in texts]
        if not vocabulary:
            raise InputError("The passages have no words to search.")
        bm25 = bm25s.BM25()
        bm25.index((ids, vocabulary), create_empty_token=False, show_progress=False)
        return cls(bm25)

    @classmethod
    def saved_in(cls, folder: Path, texts: Iterable[str]) -> Self:
        """The index in `folder`, built from `texts` on first use."""
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            built = cls.build(texts)
            draft = Path(tempfile.mkdtemp(dir=folder.parent))
            built.bm25.save(draft, show_progress=False)
            try:
                draft.rename(folder)
            except OSError:  # Another job saved the same index meanwhile.
                shutil.rmtree(draft)
            return built
        return cls(bm25s.BM25.load(folder, show_progress=False))

    def scores(self, query: str) -> np.ndarray:
        """One score a passage; 0 for a passage that shares no term with the query."""
        return self.bm25.get_scores_from_ids(self.bm25.get_tokens_ids(terms(query)))


def best(scores: np.ndarray, count: int) -> list[int]:
    """The positions of the `count` highest positive scores, best first. Of equals, the earlier wins."""
    floor = np.partition(scores, -count)[-count] if count < len(scores) else 0
    found = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    return found[np.argsort(-scores[found], kind="stable")][:count].tolist()
