"""Retrieval over a dataset's passages."""

import hashlib
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from corpus.checkpoints import resolve_model
from corpus.models import Dataset, Passage, Question
from engines.retrieval.beam import Scorer, Search
from engines.retrieval.index import Index
from engines.retrieval.links import LinkGraph, Paragraph
from engines.retrieval.scorers import RECURRENT_WEIGHTS, LexicalScorer, Reranker, RerankerScorer
from generation.expansion.contexts import Expanded, expand_context
from generation.expansion.options import RERANKER, Options

INDEX_VERSION = b"1"  # Raise it when `engines.retrieval.index.terms` changes.


class Expansion(NamedTuple):
    question: Question
    added: list[Paragraph]  # Best first.
    context: Expanded


def open_search(datasets: Sequence[Dataset]) -> Search:
    """The index is saved under a hash of the passages, so it can never be stale."""
    paragraphs, digest = [], hashlib.blake2b(INDEX_VERSION, digest_size=16)
    passages = Passage.objects.filter(
        pk__in=Dataset.passages.through.objects.filter(dataset__in=datasets).values("passage")
    )
    for key, *fields in passages.order_by("pk").values_list("hash", "title", "text", "links").iterator():
        paragraphs.append(Paragraph(*fields))
        digest.update(key.encode())
    folder = settings.HOME / "cache" / "bm25" / digest.hexdigest()
    return Search(Index.saved_in(folder, (one.titled for one in paragraphs)), LinkGraph(paragraphs))


def load_scorer(retriever: str, model: str, paragraphs: Sequence[Paragraph]) -> Scorer | None:
    if retriever != "model":
        return LexicalScorer() if retriever == "links" else None
    folder = resolve_model(model or RERANKER)
    if Path(folder, RECURRENT_WEIGHTS).exists():
        from engines.retrieval.recurrent import Retriever  # The other scorers may do without torch.

        return Retriever.load(folder, paragraphs).frozen()
    return RerankerScorer(Reranker(folder), paragraphs)


class Expander:
    def __init__(self, corpus: Dataset, retriever: str, options: Options) -> None:
        self.options = options
        self.search = open_search([corpus])
        self.paragraphs = self.search.graph.paragraphs
        self.scorer = load_scorer(retriever, options.model, self.paragraphs)
        # A model's batch should end within seconds, for progress and cancelling.
        self.batch_size = 16 if retriever == "model" else 100

    def __call__(self, questions: Sequence[Question]) -> list[Expansion]:
        def is_original(row: int, number: int) -> bool:
            return _repeats(questions[row].context, self.paragraphs[number].text)

        found = self.search.retrieve([one.text for one in questions], self.scorer, self.options.paragraphs, is_original)
        expansions = []
        for question, numbers in zip(questions, found, strict=True):
            added = [self.paragraphs[number] for number in numbers]
            # Seeded by its own text, a question is shuffled alike whatever the limit and wherever a job resumes.
            draw = random.Random(f"{self.options.seed} {question.text} {question.context}")
            context = expand_context(question.context, question.references, [one.text for one in added], draw)
            expansions.append(Expansion(question, added, context))
        return expansions


def _repeats(context: str, text: str) -> bool:
    """Another corpus may hold the original with other spacing, or cut into shorter or longer passages."""
    context, text = "".join(context.split()), "".join(text.split())
    return bool(context) and (context in text or text in context)
