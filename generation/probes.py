"""Questions that generators put to their language model about a text."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from engines.sentences import sentences
from generation.interface import Task
from generation.wording import stems

if TYPE_CHECKING:
    from engines.decoding import Decoder


def fluency(decoder: Decoder, rows: Sequence[tuple[Task, str]], allowance: float) -> list[float]:
    """How much likelier each candidate is than its reference, in nats, plus `allowance` for each changed sentence.

    A broken phrase or a foreign word costs far more than a different fact does.
    """
    changes = []
    for task, candidate in rows:
        old, new = sentences(task.reference), sentences(candidate)
        gone, added = ([text for text in these if text not in those] for these, those in ((old, new), (new, old)))
        changes.append(([(task.question, text) for text in gone], [(task.question, text) for text in added]))
    pairs = list(dict.fromkeys(pair for gone, added in changes for pair in (*gone, *added)))
    scores = dict(zip(pairs, decoder.log_likelihood(pairs), strict=True))
    return [
        sum(scores[pair] + allowance for pair in added) - sum(scores[pair] for pair in gone) for gone, added in changes
    ]


def unanswered(decoder: Decoder, rows: Sequence[tuple[Task, str]]) -> list[float]:
    """For each (task, text), the chance that the text leaves the question open."""
    prompts = [
        f"Question: {task.question}\nSentence: {text}\nDoes the sentence answer the question, yes or no?"
        for task, text in rows
    ]
    yes, no = (decoder.log_likelihood([(prompt, reply) for prompt in prompts]) for reply in ("yes", "no"))
    return [(1 + math.tanh((against - favour) / 2)) / 2 for favour, against in zip(yes, no, strict=True)]


def cores(decoder: Decoder, tasks: Sequence[Task]) -> list[set[str]]:
    """The stems of each reference that answer its question. Long references often carry asides."""
    prompts = [f"{task.reference}\n\nAnswer this question about the text: {task.question}" for task in tasks]
    found = []
    for task, answers in zip(tasks, decoder.generate(prompts, beams=1, max_tokens=48), strict=True):
        whole = set(stems(task.reference))
        news = whole - set(stems(task.question)) or whole
        answer = set(stems(answers[0])) if answers and task.question else set()
        found.append(news & answer or news)
    return found
