"""A forward pass over BERT's or DistilBERT's own modules, in which the caller says which token sees which.

The context sees only itself, and a distractor's token only the context and the tokens before it. So no
state changes when a distractor grows: training scores every step in one pass, and decoding keeps its keys.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForMaskedLM

from engines.devices import has_fast_bf16
from engines.errors import InputError
from engines.loading import load_model

# For each layer, keys and values of [rows, heads, tokens, head width].
Memory = list[tuple[Tensor, Tensor]]


@dataclass
class Tokens:
    ids: Tensor  # [rows, tokens]
    positions: Tensor  # [rows, tokens]
    real: Tensor  # [rows, tokens]: not padding
    asked: Tensor  # [rows, tokens]: the [MASK]s to predict
    sees: Tensor  # [rows, tokens, remembered tokens + tokens]


def load_network(folder: str | Path, **options: Any) -> Any:
    model = load_model(AutoModelForMaskedLM, folder, **options)
    if (family := model.config.model_type) not in ("bert", "distilbert"):
        raise InputError(
            f"bdg needs a BERT or a DistilBERT; the model in {folder} is a {family}. Choose another --model."
        )
    return model


def predict(model: Any, tokens: Tokens, memory: Memory | None = None) -> tuple[Tensor, Memory]:
    """Float32 logits [asked tokens, vocabulary] in row order, and these tokens' keys and values."""
    real, heads = tokens.real, model.config.num_attention_heads
    # A padding token sees nothing, and a softmax over nothing is NaN.
    blind = (~tokens.sees & real[..., None])[:, None]
    layers, head = _parts(model)
    seen: Memory = []

    def padded(states: Tensor) -> Tensor:  # [real tokens, width] -> [rows, heads, tokens, head width]
        grid = states.new_zeros(*real.shape, states.shape[-1]).index_put_((real,), states)
        return grid.unflatten(-1, (heads, -1)).transpose(1, 2)

    with torch.autocast(real.device.type, torch.bfloat16, enabled=has_fast_bf16(real.device)):
        # Only attention needs rows. All else runs on the real tokens end to end, so padding costs nothing.
        hidden = model.base_model.embeddings(tokens.ids[real][None], position_ids=tokens.positions[real][None])[0]
        for number, (projections, finish) in enumerate(layers):
            query, key, value = (padded(project(hidden)) for project in projections)
            seen.append((key, value))
            if memory:
                key, value = (torch.cat(pair, dim=2) for pair in zip(memory[number], (key, value), strict=True))
            # Written out: on a CPU, the fused kernel takes three times as long forward and back at these lengths.
            scores = (query * query.shape[-1] ** -0.5) @ key.transpose(-1, -2)
            mixed = (scores.masked_fill_(blind, -torch.inf).softmax(-1) @ value).transpose(1, 2).flatten(2)
            last = number == len(layers) - 1
            hidden = finish(mixed[tokens.asked], hidden[tokens.asked[real]]) if last else finish(mixed[real], hidden)
        return head(hidden).float(), seen


Layer = tuple[Sequence[Callable[[Tensor], Tensor]], Callable[[Tensor, Tensor], Tensor]]


def _parts(model: Any) -> tuple[list[Layer], Callable[[Tensor], Tensor]]:
    """Each layer's query, key and value projections with all that follows attention; then the word head."""
    if model.config.model_type == "bert":
        return [_bert_layer(layer) for layer in model.bert.encoder.layer], model.cls
    head = torch.nn.Sequential(model.vocab_transform, model.activation, model.vocab_layer_norm, model.vocab_projector)
    return [_distilbert_layer(layer) for layer in model.distilbert.transformer.layer], head


def _bert_layer(layer: Any) -> Layer:
    def finish(mixed: Tensor, hidden: Tensor) -> Tensor:
        hidden = layer.attention.output(mixed, hidden)
        return layer.output(layer.intermediate(hidden), hidden)

    own = layer.attention.self
    return (own.query, own.key, own.value), finish


def _distilbert_layer(layer: Any) -> Layer:
    def finish(mixed: Tensor, hidden: Tensor) -> Tensor:
        hidden = layer.sa_layer_norm(own.out_lin(mixed) + hidden)
        return layer.output_layer_norm(layer.ffn(hidden) + hidden)

    own = layer.attention
    return (own.q_lin, own.k_lin, own.v_lin), finish
