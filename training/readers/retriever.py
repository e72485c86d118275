"""The work of the recipe `retriever`."""

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from transformers import set_seed

from corpus.models import Dataset, Split
from engines.errors import InputError
from engines.retrieval.links import Paragraph
from engines.retrieval.recurrent import Retriever
from engines.retrieval.tuning import tune
from engines.training import Schedule
from generation.expansion.expander import open_search
from generation.expansion.selection import gold_titles
from jobs.run import Run
from training.recipes.readers import check_passages
from training.recipes.recipe import Order


def train(run: Run, order: Order) -> dict[str, Any]:
    settings, datasets = order.settings, check_passages(order.data)
    run.progress(0, 0, "Indexing the passages")
    search = open_search(datasets)
    paths, unusable = gold_paths(datasets, search.graph.paragraphs)
    if not paths:
        raise InputError("No question has a context, or gold_titles that are all among the passages' titles.")
    paths = random.Random(settings["seed"]).sample(paths, min(len(paths), settings["train_questions"]))
    set_seed(settings["seed"])
    retriever = Retriever.load(order.base, search.graph.paragraphs)
    on_step = partial(run.progress, step="Training")
    tune(retriever, search, paths, Schedule.pick(settings), order.scratch, on_step=on_step, on_point=run.plot)
    retriever.save(order.output)
    return {
        "summary": f"It learned from {len(paths):,} gold paths. Name it as the model when you expand a dataset.",
        "figures": {"Gold paths": f"{len(paths):,}", "Questions without a gold path": f"{unusable:,}"},
    }


def gold_paths(datasets: Sequence[Dataset], paragraphs: Sequence[Paragraph]) -> tuple[list[tuple[str, list[int]]], int]:
    """Each question with the passages that it needs, and the number of questions for which those are unknown."""
    by_title = defaultdict(list)
    for number, paragraph in enumerate(paragraphs):
        by_title[paragraph.title].append(number)
    by_text = {paragraph.text: number for number, paragraph in enumerate(paragraphs)}
    paths, unusable = [], 0
    for dataset in datasets:
        rows = dataset.questions.exclude(text="").order_by("pk").values_list("text", "passage__text", "extra")
        for text, context, extra in rows.iterator():
            if extra.get("split") == Split.TEST:
                continue
            titles = gold_titles(extra)
            # A title that several passages share does not say which one is meant.
            if titles and all(len(by_title[title]) == 1 for title in titles):
                paths.append((text, [by_title[title][0] for title in titles]))
            elif context in by_text:
                paths.append((text, [by_text[context]]))
            else:
                unusable += 1
    return paths, unusable
