"""A quicker forward pass for BERT, RoBERTa and DeBERTa-v3 pair classifiers, on the library's own modules.

It gives the library's logits with less work, in training as in scoring: the last layer finishes only the
first token, which is all that the head reads, and DeBERTa scores only the distances that occur in the
batch instead of all 512. Any other architecture takes the library's path.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from engines.devices import has_fast_bf16
from engines.int8 import Rounded, linear_layers, quantize, through


def pair_logits(model: Any, batch: Mapping[str, Tensor]) -> Tensor:
    """Float32 logits [rows, classes] for a right-padded batch."""
    device = batch["input_ids"].device
    with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bf16(device)):
        if not is_known(model.config):
            return model(**batch).logits.float()
        first = _states(model.base_model, batch, model.config.num_hidden_layers)
    # In bfloat16 the head would round the logits to steps of 0.03.
    with torch.autocast(device.type, enabled=False):
        if "roberta" in model.config.model_type:
            return model.classifier(first.float())
        pooler = model.bert.pooler if model.config.model_type == "bert" else model.pooler
        return model.classifier(model.dropout(pooler(first.float())))


def text_vectors(model: Any, batch: Mapping[str, Tensor]) -> Tensor:
    """Float32 [rows, width]: each row's mean state halfway up the model, or for other models its mean embedding."""
    device, mask = batch["input_ids"].device, batch["attention_mask"][..., None]
    with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bf16(device)):
        if is_known(model.config):
            states = _states(model.base_model, batch, model.config.num_hidden_layers // 2)
        else:
            states = model.get_input_embeddings()(batch["input_ids"])
    return (states.float() * mask).sum(1) / mask.sum(1)


def freeze_for_scoring(model: Any, device: torch.device) -> Any:
    """Do once what would be done for every batch, and give the layers the device's quickest number format."""
    model.requires_grad_(False).to(device)
    if not is_known(model.config):
        return model
    encoder = model.base_model.encoder
    project_distances(model, encoder.layer)
    quantize(encoder)
    if has_fast_bf16(device):
        for _, _, layer in linear_layers(encoder):
            layer.to(torch.bfloat16)
    return model


def project_distances(model: Any, frozen_layers: Iterable[Any]) -> None:
    """Keep DeBERTa's table of distances as each of these layers' keys and queries, which no batch changes."""
    if model.config.model_type == "deberta-v2":
        table = model.base_model.encoder.get_rel_embedding()
        for own in (layer.attention.self for layer in frozen_layers):
            own.projected_distances = own.key_proj(table), own.query_proj(table)


def is_known(config: Any) -> bool:
    if config.model_type == "deberta-v2":
        return (
            config.relative_attention
            and getattr(config, "share_att_key", False)
            and getattr(config, "position_buckets", 0) > 0
            and set(config.pos_att_type) == {"c2p", "p2c"}
            and not getattr(config, "conv_kernel_size", 0)
        )
    return config.model_type in {"bert", "roberta", "xlm-roberta"} and not config.is_decoder


def _states(base: Any, batch: Mapping[str, Tensor], depth: int) -> Tensor:
    """[rows, tokens, width] after `depth` layers. The model's last layer gives its first token alone."""
    hidden = base.embeddings(input_ids=batch["input_ids"], token_type_ids=batch.get("token_type_ids"))
    mask = torch.where(batch["attention_mask"].bool(), 0.0, -torch.inf)[:, None, None, :]
    heads, length = base.config.num_attention_heads, hidden.shape[1]
    distances = None
    if base.config.model_type == "deberta-v2":
        buckets, farthest = base.encoder.position_buckets, base.encoder.max_relative_positions
        distances = _distance_rows(length, buckets, farthest, hidden.device)

    def split(states: Tensor) -> Tensor:  # [..., tokens, width] -> [..., heads, tokens, head width]
        return states.unflatten(-1, (heads, -1)).transpose(-2, -3)

    for layer in base.encoder.layer[:depth]:
        kept = 1 if layer is base.encoder.layer[-1] else length
        own, shared = layer.attention.self, Rounded(hidden)
        parts = (own.query, own.key, own.value) if distances is None else (own.query_proj, own.key_proj, own.value_proj)
        query, key, value = (split(through(part, shared)) for part in parts)
        if distances is None:
            scale, bias = query.shape[-1] ** -0.5, mask
        else:
            scale, (as_keys, as_queries) = (3 * query.shape[-1]) ** -0.5, _projected(base.encoder, own, distances)
            to_position = _by_distance(query, split(as_keys[1:]) * scale)
            from_position = _by_distance(key, split(as_queries[:-1].flip(0)) * scale)
            bias = (to_position + from_position.transpose(-1, -2))[:, :, :kept].add_(mask.to(query.dtype))
        mixed = scaled_dot_product_attention(
            query[:, :, :kept], key, value, bias, dropout_p=own.dropout.p if own.training else 0.0, scale=scale
        )
        hidden = layer.attention.output(mixed.transpose(1, 2).flatten(2), hidden[:, :kept])
        hidden = layer.output(layer.intermediate(hidden), hidden)
    return hidden


@cache  # A CUDA graph cannot copy from the host, and keeps reading the tensor that it was recorded with.
def _distance_rows(length: int, buckets: int, farthest: int, device: torch.device) -> Tensor:
    """The row of the embedding table for each distance from `length` down to `-length`."""
    rows = make_log_bucket_position(torch.arange(length, -length - 1, -1), buckets, farthest).long() + buckets
    return rows.clamp(0, 2 * buckets - 1).to(device)


def _projected(encoder: Any, attention: Any, rows: Tensor) -> tuple[Tensor, Tensor]:
    """Those rows as one layer's keys, and as its queries."""
    if hasattr(attention, "projected_distances"):
        as_keys, as_queries = attention.projected_distances
        return as_keys[rows], as_queries[rows]
    table = attention.pos_dropout(encoder.get_rel_embedding()[rows])
    return attention.key_proj(table), attention.query_proj(table)


def _by_distance(tokens: Tensor, table: Tensor) -> Tensor:
    """[rows, heads, i, j] = tokens[i] . table[length - 1 - i + j]; shifting each row by one replaces a gather."""
    length = tokens.shape[2]
    scores = torch.einsum("bhid,hrd->bhir", tokens, table).flatten(2)
    shifted = scores[..., length - 1 : length - 1 + length * (2 * length - 1)]
    return shifted.unflatten(2, (length, 2 * length - 1))[..., :length]
