"""One pass for every step of every distractor of a question, and the three losses on it.

A row holds the context once. Each distractor then adds its tokens, and a [MASK] for each of them and for its
[SEP]. That [MASK] has the position of the token that it stands for and sees only the tokens before it, just
as it will when decoding.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from engines.bdg.context import Context, Ids
from engines.bdg.network import Tokens, predict

PADDING, CONTEXT, WORD, STEP, PARALLEL = range(5)


@dataclass(frozen=True)
class Example:
    context: Context
    distractors: list[Ids]


def collate(examples: Sequence[Example], tokenizer: Any, parallel: bool = False) -> dict[str, Tensor]:
    """With `parallel`, each distractor also gets a row of [MASK]s that see each other and none of its tokens."""
    mask, end, pad = tokenizer.mask_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id
    rows, avoided = [], []
    for example in examples:
        start = len(example.context.ids)
        row = [(token, at, CONTEXT, -1, pad) for at, token in enumerate(example.context.ids)]
        for owner, distractor in enumerate(example.distractors):
            row += [(token, at, WORD, owner, pad) for at, token in enumerate(distractor, start)]
            # Tokens that this distractor shares with the answer are spared, or two losses would pull apart.
            own = torch.tensor(sorted(set(example.context.answer) - set(distractor)), dtype=torch.long)
            for role in (STEP, PARALLEL) if parallel else (STEP,):
                row += [(mask, at, role, owner, token) for at, token in enumerate([*distractor, end], start)]
                avoided += [own] * (len(distractor) + 1)
        rows.append(torch.tensor(row))
    ids, positions, roles, owners, labels = pad_sequence(rows, batch_first=True, padding_value=PADDING).unbind(-1)
    return {
        **{"input_ids": ids, "positions": positions, "roles": roles, "owners": owners, "labels": labels},
        "avoided": pad_sequence(avoided, batch_first=True, padding_value=-1),
    }


def as_tokens(batch: dict[str, Tensor]) -> Tokens:
    roles, owners, positions = batch["roles"], batch["owners"], batch["positions"]
    reader, read = roles[:, :, None], roles[:, None, :]
    earlier = (read == WORD) & (positions[:, None, :] < positions[:, :, None])
    within = (owners[:, :, None] == owners[:, None, :]) & torch.where(reader == PARALLEL, read == PARALLEL, earlier)
    itself = torch.eye(roles.shape[1], dtype=torch.bool, device=roles.device)
    return Tokens(batch["input_ids"], positions, roles != PADDING, roles >= STEP, (read == CONTEXT) | within | itself)


def distractor_loss(model: Any, batch: dict[str, Tensor], parallel: float = 0, negative: float = 0) -> Tensor:
    """Cross-entropy a token, plus the parallel-MLM and answer-negative losses at the given weights."""
    tokens = as_tokens(batch)
    log_p = predict(model, tokens)[0].log_softmax(-1)  # [masks, vocabulary]
    losses = -log_p.gather(1, batch["labels"][tokens.asked][:, None])[:, 0]
    if negative:
        losses = losses + negative * answer_negative(log_p, batch["avoided"])
    stepwise = batch["roles"][tokens.asked] == STEP
    return torch.where(stepwise, losses, parallel * losses).sum() / stepwise.sum()


def answer_negative(log_p: Tensor, avoided: Tensor) -> Tensor:
    """For each [MASK], -log(1 - p) summed over the answer's tokens. `avoided` is padded with -1."""
    p = log_p.gather(1, avoided.clamp(min=0)).exp()
    return -(torch.log1p(-p.clamp(max=1 - 1e-6)) * (avoided >= 0)).sum(1)


class Learner(torch.nn.Module):
    """The network as the training loop takes it. Validation uses the plain loss, so that runs compare."""

    def __init__(self, model: Any, parallel: float = 0, negative: float = 0) -> None:
        super().__init__()
        self.model = model
        self.weights = (parallel, negative)

    def state_dict(self, *arguments: Any, **options: Any) -> Any:
        """Copies: the word head shares its weights with the embeddings, and safetensors refuses shared memory."""
        return {name: weights.clone() for name, weights in super().state_dict(*arguments, **options).items()}

    def forward(self, **batch: Tensor) -> dict[str, Tensor]:
        return {"loss": distractor_loss(self.model, batch, *(self.weights if self.training else ()))}
