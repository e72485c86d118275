"""The recipe paraphraser."""

from typing import Any

from transformers import AutoModelForSeq2SeqLM

from corpus.models import Label
from engines.decoding import MAX_TOKENS
from engines.loading import load_model, load_tokenizer
from engines.paraphrasing import Pair, collate, encode_pairs, untokenise
from generation.wording import changed_words
from jobs.run import Run
from training.recipes.recipe import Order
from training.writers.examples import Item, hold_out, read_items
from training.writers.fitting import fit_writer


def train(run: Run, order: Order) -> dict[str, Any]:
    run.progress(0, 0, "Reading the samples")
    model, tokenizer = load_model(AutoModelForSeq2SeqLM, order.base), load_tokenizer(order.base)
    items = read_items(order.data, Label.CORRECT)
    sides = [_pairs(side, tokenizer, order.settings["min_changes"]) for side in hold_out(items)]
    run.log(
        f"{sum(len(item.candidates) for item in items):,} correct samples, taken both ways, give "
        f"{sum(map(len, sides)):,} pairs that differ in {order.settings['min_changes']} or more words."
    )
    details = fit_writer(
        run, order, model, sides, lambda pair: sum(map(len, pair)), lambda pairs: collate(pairs, tokenizer), "pairs"
    )
    model.save_pretrained(order.output)
    tokenizer.save_pretrained(order.output)
    return details


def _pairs(items: list[Item], tokenizer: Any, min_changes: int) -> list[Pair]:
    texts = [(untokenise(item.reference), untokenise(text)) for item in items for text in item.candidates]
    both_ways = [pair for one in texts if changed_words(*one) >= min_changes for pair in (one, one[::-1])]
    encoded = encode_pairs(tokenizer, list(dict.fromkeys(both_ways)))
    # A target with a letter that the vocabulary lacks would teach the model to write <unk>.
    return [pair for pair in encoded if max(map(len, pair)) <= MAX_TOKENS and tokenizer.unk_token_id not in pair[1]]
