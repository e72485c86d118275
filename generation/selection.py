"""Which of a dataset's questions a run works on, and from which of their references."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from corpus.models import Dataset, Question
from engines.errors import InputError
from engines.sentences import sentences
from generation.interface import Task
from generation.options import Options

# Beyond this a reference is an essay: no screening model could read it whole.
MOST_WORDS = 1000


def source_reference(references: list[str], values: Mapping[str, Any]) -> str:
    """The first reference that suits a run's settings, or blank."""
    return next((text.strip() for text in references if not _misfit(text, values)), "")


def _misfit(text: str, values: Mapping[str, Any]) -> str:
    words, most = len(text.split()), values["max_sentences"]
    if words < values["min_words"]:
        return f"under {values['min_words']} words"
    if words > MOST_WORDS:
        return f"over {MOST_WORDS:,} words"
    return f"of more than {most} sentence{'s' * (most > 1)}" if most and len(sentences(text)) > most else ""


def task_for(question: Question, values: Mapping[str, Any]) -> Task:
    reference = source_reference(question.reference_texts, values)
    others = tuple(text for text in question.reference_texts if text.strip() != reference)
    return Task(question.text.strip(), reference, question.context, others)


def check_eligible(dataset: Dataset, options: Options) -> None:
    skipped: Counter[str] = Counter()
    if next(_eligible(dataset, options, skipped), None) is None:
        causes = "; ".join(f"{count:,} {cause}" for cause, count in skipped.items()) or "it has no questions"
        hint = " Lower --min-words to use shorter answers." if any("under" in cause for cause in skipped) else ""
        raise InputError(f"{dataset.name} has no question that {options.generator} can use: {causes}.{hint}")


def choose_questions(dataset: Dataset, options: Options, limit: int) -> tuple[list[int], dict[str, int]]:
    """The ids of the questions to use, and how many were skipped for each cause."""
    skipped: Counter[str] = Counter()
    ids = sorted(_eligible(dataset, options, skipped))
    if limit:
        # A shuffle, so that a preview or a smaller limit takes a part of what a larger one would.
        random.Random(options.values["seed"]).shuffle(ids)
    return sorted(ids[: limit or None]), dict(skipped)


def _eligible(dataset: Dataset, options: Options, skipped: Counter[str]) -> Iterator[int]:
    needs_passage = options.generator_class.needs_passage
    rows: Any = dataset.questions.values_list("pk", "references", "passage")
    for pk, references, passage in rows.iterator(chunk_size=2000):
        texts = [reference["text"] for reference in references]
        if not texts:
            skipped["with no reference"] += 1
        elif not source_reference(texts, options.values):
            skipped[f"with a reference {_misfit(max(texts, key=len), options.values)}"] += 1
        elif needs_passage and passage is None:
            skipped["with no passage"] += 1
        else:
            yield pk
