"""The three readers as they are before training."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForQuestionAnswering, ReformerConfig, ReformerForQuestionAnswering

from engines.errors import InputError
from engines.loading import load_model, load_tokenizer
from engines.reading.bidaf import BidafConfig, BidafForQuestionAnswering
from engines.reading.kinds import saved_config
from engines.reading.reader import LONG_TOKENS, Reader
from engines.reading.vocabulary import learn_pieces, read_vectors

# Axial positions would have every training input padded to their full length, and a decoder could not look back
# from the question's first words. A fixed hash makes a reader answer alike every time.
REFORMER = {"axial_pos_embds": False, "is_decoder": False, "max_position_embeddings": LONG_TOKENS, "hash_seed": 0}


def new_bidaf(texts: Sequence[str], hidden_size: int, dropout: float, vectors: Path | None = None) -> Reader:
    tokenizer, table = read_vectors(vectors, texts) if vectors else (learn_pieces(texts), None)
    width = hidden_size if table is None else table.shape[1]
    config = BidafConfig(vocab_size=len(tokenizer), embedding_size=width, hidden_size=hidden_size, dropout=dropout)
    network = BidafForQuestionAnswering(config)
    if table is not None:
        network.words.requires_grad_(False).weight.copy_(torch.from_numpy(table))
    return Reader(network, tokenizer)


def new_reformer(texts: Sequence[str], dropout: float) -> Reader:
    tokenizer = learn_pieces(texts)
    config = ReformerConfig(
        vocab_size=len(tokenizer),
        hidden_size=128,
        num_attention_heads=2,
        feed_forward_size=256,
        attn_layers=["local", "lsh"] * 2,
        num_buckets=16,
        **REFORMER,
    )
    config.update(_dropouts(config.to_dict(), dropout))
    return Reader(_repeatable(ReformerForQuestionAnswering(config)), tokenizer)


def pretrained(folder: str, dropout: float, model_type: str = "") -> Reader:
    """Any network that transformers can give a span head, or a reader trained before."""
    config = saved_config(folder)
    found = config.get("model_type")
    if model_type and found != model_type:
        raise InputError(f"Expected a {model_type} model; the one in {folder} is {found}. Choose another --model.")
    # Two labels, start and end, whatever the classes of a classifier that it starts from.
    changes = {"num_labels": 2} | _dropouts(config, dropout) | (REFORMER if found == "reformer" else {})
    network = load_model(AutoModelForQuestionAnswering, folder, new_head=True, **changes)
    return Reader(_repeatable(network) if found == "reformer" else network, load_tokenizer(folder))


def _repeatable(reformer: Any) -> Any:
    """Its layers take their dropout's seeds from the operating system. Have them draw from the run's seed instead."""

    def reseed(layer: Any, name: str) -> None:
        # Not from torch's generator, which the fixed hash resets at every step.
        setattr(layer, name, seed := random.getrandbits(63))
        torch.manual_seed(seed)

    for layer in reformer.base_model.encoder.layers:
        for name in ("attention_seed", "feed_forward_seed"):
            setattr(layer, f"_init_{name}", partial(reseed, layer, name))
    return reformer


def _dropouts(config: dict[str, Any], rate: float) -> dict[str, Any]:
    """Each architecture has its own names for them."""
    return {key: rate for key, value in config.items() if "dropout" in key and isinstance(value, float)}
