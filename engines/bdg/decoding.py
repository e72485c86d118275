"""Greedy decoding, one token for each [MASK], of several distractors that share one reading of the context."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from engines.batching import map_batches
from engines.bdg.context import Context, Ids, encode_contexts
from engines.bdg.network import Memory, Tokens, load_network, predict
from engines.bdg.spelling import respell
from engines.devices import best_device, has_fast_bf16
from engines.errors import InputError
from engines.loading import load_tokenizer

# The penalties reorder only this many of the likeliest tokens, so they cannot force an absurd one.
CHOICES = 12
EVERYONE, NOBODY = -1, -2


@dataclass
class Branch:
    """One distractor in the making."""

    ids: Ids = field(default_factory=list)
    ended: bool = False


class DistractorWriter:
    def __init__(self, folder: str | Path, function_words: Set[str] = frozenset()) -> None:
        """`function_words` are grammar, which any distractor may repeat."""
        self.function_words = function_words
        self.device = best_device()
        self.tokenizer = load_tokenizer(folder)
        self.model = load_network(folder, dtype=torch.bfloat16 if has_fast_bf16(self.device) else torch.float32)
        if not hasattr(self.model.config, "bdg_passage_tokens"):
            raise InputError(
                f"The model in {folder} was not trained to write distractors. Train one with the recipe bdg, "
                "and name it with --model."
            )
        self.model.to(self.device)
        self.batch_tokens = 65536 if self.device.type == "cuda" else 4096
        self.banned = sorted(set(self.tokenizer.all_special_ids) - {self.tokenizer.sep_token_id})
        vocabulary = self.tokenizer.get_vocab().items()
        self.content = {token for piece, token in vocabulary if piece.isalnum() and piece not in function_words}

    def write(
        self,
        rows: Sequence[tuple[str, str, str]],
        count: int = 1,
        diversity: float = 2,
        on_batch: Callable[[int], None] | None = None,
    ) -> list[list[str]]:
        """`count` texts for each (passage, question, answer). One that never ends is blank, not cut.

        The first is plain greedy decoding. Each later one pays `diversity` nats for echoing one before it.
        """
        config = self.model.config
        contexts = encode_contexts(self.tokenizer, rows, config.bdg_passage_tokens, config.max_position_embeddings)
        fitting = [context for context in contexts if context.room > 0]
        found = iter(
            map_batches(
                lambda batch: self._search([fitting[row] for row in batch], count, diversity),
                [len(context.ids) + count * len(context.answer) for context in fitting],
                self.batch_tokens,
                on_batch=on_batch,
            )
        )
        return [
            respell(self.tokenizer, next(found), row[::-1], self.function_words) if context.room > 0 else [""] * count
            for row, context in zip(rows, contexts, strict=True)
        ]

    @torch.inference_mode()
    def _search(self, contexts: list[Context], count: int, diversity: float) -> list[list[Ids]]:
        memory, owners = self._read(contexts)
        results = [[Branch() for _ in range(count)] for _ in contexts]
        active, step = list(zip(contexts, results, strict=True)), 0
        while active:
            tokens = self._step_tokens(active, owners, step)
            logits, seen = predict(self.model, tokens, memory)
            logits[:, self.banned] = -torch.inf
            top = logits.topk(CHOICES)
            options = iter(zip(top.indices.tolist(), top.values.tolist(), strict=True))
            for context, branches in active:
                for number, branch in enumerate(branches):
                    if not branch.ended:
                        scores = dict(zip(*next(options), strict=True))
                        self._extend(branch, scores, branches[:number], context.answer, diversity)
            step += 1
            # Written tokens are remembered and [MASK]s are not. Finished questions leave the batch.
            going = [step <= context.room and not all(one.ended for one in row) for context, row in active]
            keep = torch.tensor(going, device=self.device)
            written = torch.where(tokens.real[:, :count], torch.arange(count, device=self.device), NOBODY)
            owners = torch.cat([owners, written], dim=1)[keep]
            memory = [
                (torch.cat([keys, key[:, :, :count]], 2)[keep], torch.cat([values, value[:, :, :count]], 2)[keep])
                for (keys, values), (key, value) in zip(memory, seen, strict=True)
            ]
            active = [row for row, goes in zip(active, going, strict=True) if goes]
        return [[branch.ids if branch.ended else [] for branch in branches] for branches in results]

    def _read(self, contexts: list[Context]) -> tuple[Memory, Tensor]:
        """The contexts' keys and values, and for each of their tokens which branch may see it."""
        ids = pad_sequence([torch.tensor(one.ids) for one in contexts], batch_first=True, padding_value=-1)
        ids = ids.to(self.device)
        real, positions = ids >= 0, torch.arange(ids.shape[1], device=self.device).expand_as(ids)
        tokens = Tokens(ids, positions, real, torch.zeros_like(real), real[:, None, :])
        return predict(self.model, tokens)[1], torch.where(real, EVERYONE, NOBODY)

    def _step_tokens(self, active: list[tuple[Context, list[Branch]]], owners: Tensor, step: int) -> Tokens:
        """Each branch's latest token, then each branch's [MASK]."""
        latest = torch.tensor([[one.ids[-1] if one.ids else 0 for one in row] for _, row in active], device=self.device)
        going = torch.tensor([[not one.ended for one in row] for _, row in active], device=self.device)
        at = torch.tensor([[len(context.ids) + step] for context, _ in active], device=self.device).expand_as(latest)
        real = torch.cat([going & (step > 0), going], dim=1)
        branch = torch.arange(latest.shape[1], device=self.device).repeat(2)
        past = (owners[:, None, :] == EVERYONE) | (owners[:, None, :] == branch[:, None])
        present = (branch[:, None] == branch).tril() & real[:, None, :]
        return Tokens(
            ids=torch.cat([latest, torch.full_like(latest, self.tokenizer.mask_token_id)], dim=1),
            positions=torch.cat([at - 1, at], dim=1),
            real=real,
            asked=torch.cat([torch.zeros_like(going), going], dim=1),
            sees=torch.cat([past, present], dim=2),
        )

    def _extend(
        self, branch: Branch, scores: dict[int, float], earlier: list[Branch], answer: Ids, diversity: float
    ) -> None:
        def score(token: int) -> float:
            grown = [*branch.ids, token]
            rivals = [answer, *(one.ids for one in earlier)]
            echoes = sum(ids[: len(grown)] == grown or (token in self.content and token in ids) for ids in rivals)
            repeats_pair = any(list(pair) == grown[-2:] for pair in pairwise(branch.ids))
            loops = (token in self.content and token in branch.ids) or repeats_pair
            return scores[token] - diversity * echoes**0.5 - 10 * loops

        token = max(scores, key=score if earlier else scores.__getitem__)
        if token == self.tokenizer.sep_token_id:
            branch.ended = True
        else:
            branch.ids.append(token)
