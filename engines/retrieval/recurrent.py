"""The graph recurrent retriever of Asai et al. (2020).

An encoder embeds each (question, passage) as w. The state is h = g * a / |a|, with a = W[h; w] + b, and a
candidate scores sigmoid(w . h + bias). A learned vector stands for the end of evidence. One addition:
a candidate that is linked to has a bias of its own, as a small encoder cannot tell a link from the texts.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid, normalize
from transformers import AutoModelForSequenceClassification

from engines.batching import map_batches
from engines.devices import has_fast_bf16
from engines.encoder import freeze_for_scoring
from engines.loading import load_model
from engines.retrieval.beam import END, Step
from engines.retrieval.links import Paragraph
from engines.retrieval.scorers import RECURRENT_WEIGHTS, RERANKER_LINK_BONUS, unread
from engines.scoring import BATCH_TOKENS, PairScorer

# A reranker's logits run to 10 either way, where a sigmoid is flat. Chosen on HotpotQA's development half.
SOFTENING = 0.3


@dataclass
class Lessons:
    """Steps along gold paths, each with its right candidates. The Trainer would take a bare list apart."""

    steps: Sequence[tuple[Step, set[int]]]


class Recurrence(nn.Module):
    hops: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.update = nn.Linear(2 * width, width)  # W and b
        self.start = nn.Parameter(torch.randn(width) / width**0.5)
        self.gain = nn.Parameter(torch.ones(()))  # g
        self.end = nn.Parameter(torch.zeros(width))
        self.bias = nn.Parameter(torch.zeros(()))
        self.link_bias = nn.Parameter(torch.zeros(()))
        self.register_buffer("hops", torch.tensor(3))

    @torch.no_grad()
    def imitate(self, head: nn.Linear) -> None:
        """Start as the untrained search with the reranker that `head` belongs to, so that a few examples suffice."""
        width = len(self.start)
        self.start.copy_(head.weight[0])
        self.gain.copy_(SOFTENING * head.weight.norm())
        self.link_bias.fill_(SOFTENING * RERANKER_LINK_BONUS)
        self.bias.copy_(SOFTENING * head.bias[0] - self.link_bias)
        self.update.weight.copy_(torch.eye(width, 2 * width))
        self.update.bias.zero_()

    def forward(self, read: Mapping[int, Tensor], step: Step) -> Tensor:
        """One logit for each of the step's candidates. `read` holds each passage's w."""
        state = self.gain * normalize(self.start, dim=0)
        for number in step.path:
            state = self.gain * normalize(self.update(torch.cat([state, read[number]])), dim=0)
        candidates = torch.stack([self.end if number == END else read[number] for number in step.candidates])
        return candidates @ state + self.bias + self.link_bias * torch.from_numpy(step.link_flags()).to(state.device)


class Retriever(nn.Module):
    """A `beam.Scorer` that can be trained."""

    can_end = True

    def __init__(self, folder: str | Path, encoder: Any, paragraphs: Sequence[Paragraph]) -> None:
        super().__init__()
        self.encoder, self.paragraphs = encoder, paragraphs
        self.pairs = PairScorer(folder, encoder)
        self.recurrence = Recurrence(encoder.config.hidden_size)

    @classmethod
    def load(cls, folder: str | Path, paragraphs: Sequence[Paragraph]) -> Self:
        """A trained retriever or, to be trained, a reranker or any encoder."""
        encoder = load_model(AutoModelForSequenceClassification, folder, new_head=True, num_labels=1)
        retriever = cls(folder, encoder, paragraphs)
        if (weights := Path(folder, RECURRENT_WEIGHTS)).exists():
            retriever.recurrence.load_state_dict(load_file(weights))
        elif encoder.config.model_type == "bert":
            retriever.recurrence.imitate(encoder.classifier)
        return retriever.to(retriever.pairs.device).eval()

    def frozen(self) -> Self:
        """Quicker at searching, and no longer fit to be trained or saved."""
        freeze_for_scoring(self.encoder, self.pairs.device)
        return self

    def save(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
        self.pairs.tokenizer.save_pretrained(folder)
        save_file(self.recurrence.state_dict(), folder / RECURRENT_WEIGHTS)

    @property
    def hops(self) -> int:
        return int(self.recurrence.hops)

    def embed(self, pairs: Sequence[tuple[str, int]]) -> list[Tensor]:
        """The w of each (question, passage number)."""
        encoded = self.pairs.encode([(question, self.paragraphs[number].titled) for question, number in pairs])
        device = self.pairs.device

        def run(rows: list[int]) -> list[Tensor]:
            batch = {key: ids.to(device) for key, ids in self.pairs.pad([encoded[row] for row in rows]).items()}
            with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bf16(device)):
                output = self.encoder.base_model(**batch)
            pooled = output.get("pooler_output")
            return list((output.last_hidden_state[:, 0] if pooled is None else pooled).float())

        return map_batches(run, [len(row["input_ids"]) for row in encoded], BATCH_TOKENS[device.type])

    @torch.no_grad()
    def score(self, steps: Sequence[Step]) -> list[np.ndarray]:
        """Log probabilities, so that a path's probability is the product of its steps'."""
        new = unread(steps)
        for (query, number), w in zip(new, self.embed([(query.text, number) for query, number in new]), strict=True):
            query.read[number] = w
        return [logsigmoid(self.recurrence(step.query.read, step)).cpu().numpy() for step in steps]

    def forward(self, batch: Lessons) -> dict[str, Tensor]:
        lessons = batch.steps
        pairs = list(
            dict.fromkeys((step.query, n) for step, _ in lessons for n in (*step.path, *step.candidates) if n != END)
        )
        read: dict[Any, dict[int, Tensor]] = {query: {} for query, _ in pairs}
        for (query, number), w in zip(pairs, self.embed([(query.text, n) for query, n in pairs]), strict=True):
            read[query][number] = w
        with torch.autocast(self.pairs.device.type, enabled=False):
            logits = torch.cat([self.recurrence(read[step.query], step) for step, _ in lessons])
        wanted = logits.new_tensor([number in right for step, right in lessons for number in step.candidates])
        return {"loss": binary_cross_entropy_with_logits(logits, wanted)}
