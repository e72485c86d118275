"""The recipe bdg."""

from typing import Any

from corpus.models import Label
from engines.bdg.context import encode_contexts, encode_texts
from engines.bdg.losses import Example, Learner, collate
from engines.bdg.network import load_network
from engines.loading import load_tokenizer
from jobs.run import Run
from training.recipes.recipe import Order
from training.writers.examples import Item, hold_out, read_items
from training.writers.fitting import fit_writer

# Attention grows with the square of a row, and a class's wrong answers to one question can be hundreds.
DISTRACTORS_A_ROW = 3


def train(run: Run, order: Order) -> dict[str, Any]:
    settings = order.settings
    run.progress(0, 0, "Reading the samples")
    model, tokenizer = load_network(order.base), load_tokenizer(order.base)
    # The generator must show the network as much of a passage as it saw here.
    model.config.bdg_passage_tokens = settings["passage_tokens"]
    items = read_items(order.data, Label.INCORRECT, settings["min_words"])
    sides = [_examples(side, tokenizer, model.config) for side in hold_out(items)]
    kept = sum(len(example.distractors) for side in sides for example in side)
    run.log(f"Using {kept:,} of {sum(len(item.candidates) for item in items):,} incorrect samples.")
    details = fit_writer(
        run,
        order,
        Learner(model, settings["parallel_mlm"], settings["answer_negative"]),
        sides,
        lambda example: len(example.context.ids) + 2 * sum(map(len, example.distractors)),
        lambda examples: collate(examples, tokenizer, parallel=bool(settings["parallel_mlm"])),
        "questions",
    )
    model.save_pretrained(order.output)
    tokenizer.save_pretrained(order.output)
    return details


def _examples(items: list[Item], tokenizer: Any, config: Any) -> list[Example]:
    rows = [(item.context, item.question, item.reference) for item in items]
    contexts = encode_contexts(tokenizer, rows, config.bdg_passage_tokens, config.max_position_embeddings)
    ids = encode_texts(tokenizer, [text for item in items for text in item.candidates])
    examples = []
    for item, context in zip(items, contexts, strict=True):
        fitting = [ids[text] for text in item.candidates if 0 < len(ids[text]) <= context.room]
        starts = range(0, len(fitting), DISTRACTORS_A_ROW)
        examples += [Example(context, fitting[start : start + DISTRACTORS_A_ROW]) for start in starts]
    return examples
