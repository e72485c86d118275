"""Bidirectional attention flow (Seo et al., 2017), without character embeddings.

It takes the same input as a transformer, "[CLS] question [SEP] context [SEP]" with token types, and is
saved and loaded like one. The first token counts as context, so that it can stand for "no answer".
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForQuestionAnswering, PreTrainedConfig, PreTrainedModel
from transformers.modeling_outputs import QuestionAnsweringModelOutput

HIDDEN = -1e4


class BidafConfig(PreTrainedConfig):
    model_type = "bidaf"

    vocab_size: int = 8000
    embedding_size: int = 100
    hidden_size: int = 100
    dropout: float = 0.2


class BiLstm(nn.Module):
    """Reversing each row within its own length gives a packed LSTM's result, on the CPU's much faster padded path."""

    def __init__(self, inputs: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden, batch_first=True)
        self.back = nn.LSTM(inputs, hidden, batch_first=True)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        positions = torch.arange(mask.shape[1], device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
        back = _take(self.back(_take(states, mirror))[0], mirror)
        return self.dropout(torch.cat([self.ahead(states)[0], back], dim=2))


class BidafForQuestionAnswering(PreTrainedModel):
    config_class = BidafConfig

    def __init__(self, config: BidafConfig) -> None:
        super().__init__(config)
        width, dropout = config.hidden_size, config.dropout
        self.words = nn.Embedding(config.vocab_size, config.embedding_size)
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(config.embedding_size, width, bias=False)
        self.highway = nn.ModuleList(nn.Linear(width, 2 * width) for _ in range(2))
        self.encoder = BiLstm(width, width, dropout)
        self.similarity = nn.Linear(2 * width, 3, bias=False)  # Its rows weigh c, q and c * q.
        self.modelling = nn.ModuleList([BiLstm(8 * width, width, dropout), BiLstm(2 * width, width, dropout)])
        self.ending = BiLstm(2 * width, width, dropout)
        self.start, self.end = nn.Linear(10 * width, 1), nn.Linear(10 * width, 1)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        """Keep torch's own. The library's 0.02 is meant for transformers, and leaves an LSTM no signal."""

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Any:
        in_context = (token_type_ids == 1) & attention_mask.bool()
        in_context[:, 0] = True
        context_at, context_mask = _gathered(in_context)
        question_at, question_mask = _gathered(attention_mask.bool() & ~in_context)
        words = self._embed(input_ids)
        context = self.encoder(_take(words, context_at), context_mask)  # [rows, context tokens, 2 x width]
        question = self.encoder(_take(words, question_at), question_mask)

        of_context, of_question, of_both = self.similarity.weight
        similarity = (context * of_both) @ question.transpose(1, 2)  # [rows, context tokens, question tokens]
        similarity = similarity + (context @ of_context)[:, :, None] + (question @ of_question)[:, None]
        similarity = similarity.masked_fill(~question_mask[:, None], HIDDEN)
        to_question = similarity.softmax(2) @ question
        to_context = similarity.amax(2).masked_fill(~context_mask, HIDDEN).softmax(1)[:, None] @ context
        modelled = flow = torch.cat([context, to_question, context * to_question, context * to_context], dim=2)
        for layer in self.modelling:
            modelled = layer(modelled, context_mask)

        def point(head: nn.Module, states: Tensor) -> Tensor:
            logits = head(torch.cat([flow, states], dim=2)).squeeze(2).masked_fill(~context_mask, HIDDEN)
            return logits.new_full(input_ids.shape, HIDDEN).scatter(1, context_at, logits)

        ends = point(self.end, self.ending(modelled, context_mask))
        return QuestionAnsweringModelOutput(start_logits=point(self.start, modelled), end_logits=ends)

    def _embed(self, ids: Tensor) -> Tensor:
        states = self.project(self.dropout(self.words(ids)))
        for layer in self.highway:
            gate, change = layer(states).chunk(2, dim=2)
            states = torch.lerp(states, change.relu(), gate.sigmoid())
        return states


def _gathered(chosen: Tensor) -> tuple[Tensor, Tensor]:
    """The positions of each row's chosen tokens, moved to the front, and which of those are real."""
    positions = (~chosen).to(torch.int8).argsort(dim=1, stable=True)[:, : int(chosen.sum(1).max())]
    return positions, chosen.gather(1, positions)


def _take(states: Tensor, positions: Tensor) -> Tensor:
    return states.gather(1, positions[:, :, None].expand(-1, -1, states.shape[2]))


AutoConfig.register("bidaf", BidafConfig)
AutoModelForQuestionAnswering.register(BidafConfig, BidafForQuestionAnswering)
