"""Training the recurrent retriever on gold paths, against the negatives that its own search will meet."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from engines.retrieval.beam import END, Search, Step
from engines.retrieval.recurrent import Lessons, Retriever
from engines.training import Schedule, fit

# The biases must move by whole logits, in a run of a few hundred steps that must barely move the encoder.
BIAS_RATE = 0.05
END_RATE = 1e-3


def lessons(search: Search, question: str, gold: Sequence[int]) -> list[tuple[Step, set[int]]]:
    """The steps along the gold path, each with its right candidates: any gold passage still missing, then END.

    The path starts at a passage that the search can start from, and that links to another gold one if any does.
    """
    query = search.query(question)

    def suits_first(number: int) -> tuple[bool, bool, float]:
        return number in query.starts, not set(gold).isdisjoint(search.graph.links(number)), query.bm25[number]

    path, taught = sorted(gold, key=suits_first, reverse=True), []
    for hop in range(len(path) + 1):
        step = search.step(query, tuple(path[:hop]), can_end=True)
        step.candidates.extend(number for number in path[hop : hop + 1] if number not in step.candidates)
        taught.append((step, set(path[hop:]) or {END}))
    return taught


def tune(
    retriever: Retriever,
    search: Search,
    paths: Sequence[tuple[str, Sequence[int]]],
    schedule: Schedule,
    folder: Path,
    *,
    on_step: Callable[[int, int], None],
    on_point: Callable[[str, int, float], None],
) -> None:
    recurrence = retriever.recurrence
    recurrence.hops.fill_(max(len(gold) for _, gold in paths) + 1)
    slow = [*retriever.encoder.parameters(), *recurrence.update.parameters(), recurrence.start]
    groups = [
        {"params": slow, "weight_decay": schedule.weight_decay},
        {"params": [recurrence.end, recurrence.gain], "lr": END_RATE},
        {"params": [recurrence.bias, recurrence.link_bias], "lr": BIAS_RATE},
    ]

    def collate(rows: list[int]) -> dict[str, Lessons]:
        return {"batch": Lessons([lesson for row in rows for lesson in lessons(search, *paths[row])])}

    optimizer = torch.optim.AdamW(groups, schedule.learning_rate, weight_decay=0)
    fit(retriever, [1] * len(paths), collate, schedule, folder, optimizer=optimizer, on_step=on_step, on_point=on_point)
