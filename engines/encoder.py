"""A quicker forward pass for BERT, RoBERTa and DeBERTa-v3 pair classifiers, on the library's own modules.

It gives the library's logits with less work, in training as in scoring: the last layer finishes only the
first token, which is all that the head reads, and DeBERTa scores only the distances that occur in the
batch instead of all 512. Any other architecture takes the library's path.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from engines.devices import has_fast_bf16


def pair_logits(model: Any, batch: Mapping[str, Tensor]) -> Tensor:
    """Float32 logits [rows, classes] for a right-padded batch."""
    device = batch["input_ids"].device
    with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bf16(device)):
        if not _is_known(model.config):
            return model(**batch).logits.float()
        first = _first_token(model.base_model, batch)
    # In bfloat16 the head would round the logits to steps of 0.03.
    with torch.autocast(device.type, enabled=False):
        if "roberta" in model.config.model_type:
            return model.classifier(first.float())
        pooler = model.bert.pooler if model.config.model_type == "bert" else model.pooler
        return model.classifier(model.dropout(pooler(first.float())))


def freeze_for_scoring(model: Any, device: torch.device) -> Any:
    """Cast the layers' matrices once, where autocast would do it for every batch."""
    if has_fast_bf16(device) and _is_known(model.config):
        for module in model.base_model.encoder.modules():
            if isinstance(module, nn.Linear):
                module.to(torch.bfloat16)
    return model.requires_grad_(False).to(device)


def _is_known(config: Any) -> bool:
    if config.model_type == "deberta-v2":
        return (
            config.relative_attention
            and getattr(config, "share_att_key", False)
            and getattr(config, "position_buckets", 0) > 0
            and set(config.pos_att_type) == {"c2p", "p2c"}
            and not getattr(config, "conv_kernel_size", 0)
        )
    return config.model_type in {"bert", "roberta", "xlm-roberta"} and not config.is_decoder


def _first_token(base: Any, batch: Mapping[str, Tensor]) -> Tensor:
    """The last layer's state of the first token: [rows, 1, width]."""
    hidden = base.embeddings(input_ids=batch["input_ids"], token_type_ids=batch.get("token_type_ids"))
    mask = torch.where(batch["attention_mask"].bool(), 0.0, -torch.inf)[:, None, None, :]
    heads, length = base.config.num_attention_heads, hidden.shape[1]
    distances = _distance_embeddings(base.encoder, length) if base.config.model_type == "deberta-v2" else None

    def split(states: Tensor) -> Tensor:  # [..., tokens, width] -> [..., heads, tokens, head width]
        return states.unflatten(-1, (heads, -1)).transpose(-2, -3)

    for layer in base.encoder.layer:
        kept = 1 if layer is base.encoder.layer[-1] else length
        own = layer.attention.self
        if distances is None:
            query, key, value = split(own.query(hidden)), split(own.key(hidden)), split(own.value(hidden))
            scale, bias = query.shape[-1] ** -0.5, mask
        else:
            query, key, value = (split(part(hidden)) for part in (own.query_proj, own.key_proj, own.value_proj))
            scale, table = (3 * query.shape[-1]) ** -0.5, own.pos_dropout(distances)
            to_position = _by_distance(query, split(own.key_proj(table[1:])) * scale)
            from_position = _by_distance(key, split(own.query_proj(table[:-1].flip(0))) * scale)
            bias = (to_position + from_position.transpose(-1, -2))[:, :, :kept].add_(mask.to(query.dtype))
        mixed = scaled_dot_product_attention(
            query[:, :, :kept], key, value, bias, dropout_p=own.dropout.p if own.training else 0.0, scale=scale
        )
        hidden = layer.attention.output(mixed.transpose(1, 2).flatten(2), hidden[:, :kept])
        hidden = layer.output(layer.intermediate(hidden), hidden)
    return hidden


def _distance_embeddings(encoder: Any, length: int) -> Tensor:
    """One row for each distance from `length` down to `-length`."""
    table, buckets = encoder.get_rel_embedding(), encoder.position_buckets
    distances = torch.arange(length, -length - 1, -1, device=table.device)
    rows = make_log_bucket_position(distances, buckets, encoder.max_relative_positions).long() + buckets
    return table[rows.clamp(0, 2 * buckets - 1)]


def _by_distance(tokens: Tensor, table: Tensor) -> Tensor:
    """[rows, heads, i, j] = tokens[i] . table[length - 1 - i + j]; shifting each row by one replaces a gather."""
    length = tokens.shape[2]
    scores = torch.einsum("bhid,hrd->bhir", tokens, table).flatten(2)
    shifted = scores[..., length - 1 : length - 1 + length * (2 * length - 1)]
    return shifted.unflatten(2, (length, 2 * length - 1))[..., :length]
