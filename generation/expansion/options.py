"""What a researcher can choose about an expansion. The page, the command and the API all end here."""

from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from engines.errors import InputError

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MAX_PARAGRAPHS = 20
# On a CPU the reranker takes minutes for this many questions, and the lexical search a second.
RERANKED_ON_CPU = 500
RETRIEVERS = {
    "auto": f"Automatic: the model, or links alone for over {RERANKED_ON_CPU:,} questions with no GPU",
    "model": "Beam search over links, scored by a model",
    "links": "Beam search over links, scored by BM25 (fast)",
    "bm25": "BM25 alone",
}
HELP = {
    "corpus": "The dataset whose passages are added. By default, the dataset's own.",
    "limit": "Draw this many questions at random. By default, all.",
    "paragraphs": "How many to add to each context.",
    "model": f"A retriever trained here, or a reranker. By default, {RERANKER}.",
    "seed": "Decides which questions are drawn, and the order of the paragraphs.",
}


@dataclass(frozen=True)
class Options:
    corpus: str = ""  # Blank for the dataset's own passages.
    limit: int | None = None
    paragraphs: int = 4
    retriever: str = "auto"
    model: str = ""
    seed: int = 47

    def __post_init__(self) -> None:
        if not 1 <= self.paragraphs <= MAX_PARAGRAPHS:
            raise InputError(f"The number of added paragraphs must be from 1 to {MAX_PARAGRAPHS}.")
        if self.limit is not None and self.limit < 1:
            raise InputError("The limit must be at least 1 question.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be from 0 to {2**32 - 1}.")
        if self.model and self.retriever not in ("auto", "model"):
            raise InputError(f"The retriever {self.retriever} uses no model. Leave out the one or the other.")

    @classmethod
    def pick(cls, values: Mapping[str, Any]) -> Self:
        """From a command's options, a form's or serializer's data, or a job's params."""
        return cls(**{one.name: values[one.name] for one in fields(cls) if values.get(one.name) not in (None, "")})

    def retriever_for(self, questions: int) -> str:
        if self.retriever != "auto":
            return self.retriever
        if self.model or questions <= RERANKED_ON_CPU:
            return "model"
        from engines.devices import best_device

        return "links" if best_device().type == "cpu" else "model"

    def retrieved_by(self, retriever: str) -> str:
        return {"bm25": "BM25 alone", "links": "BM25 and links, with no model"}.get(retriever, self.model or RERANKER)


def add_retrieval_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--corpus", metavar="DATASET", help=HELP["corpus"])
    add("--paragraphs", type=int, help=f"{HELP['paragraphs']} By default, {Options.paragraphs}.")
    add("--retriever", choices=RETRIEVERS, help=" ".join(f"{key}: {text}." for key, text in RETRIEVERS.items()))
    add("--model", help=HELP["model"])
    add("--seed", type=int, help=HELP["seed"])
