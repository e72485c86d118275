"""One pass must score each step as if the library had run that step alone."""

import math

import pytest
import torch

from engines.bdg.context import Context
from engines.bdg.losses import Example, Learner, answer_negative, collate, distractor_loss
from tests.tiny_models import tiny_tokenizer

TOKENIZER = tiny_tokenizer()
MASK, END = TOKENIZER.mask_token_id, TOKENIZER.sep_token_id
EXAMPLES = [
    Example(Context([3, 10, 11, 12, 1, 13, 1, 20, 21, 1], [20, 21], 9), [[20, 22, 23], [24]]),
    Example(Context([3, 14, 1, 15, 1, 25, 1], [25], 9), [[26, 27]]),
]


def library_log_p(model, context, tail, causal=True):
    """The library's own forward pass over one sequence, of which the context cannot see the tail."""
    size, start = len(context) + len(tail), len(context)
    sees = torch.ones(size, size, dtype=torch.bool)
    sees = sees.tril() if causal else sees
    sees[:, :start], sees[:start, start:] = True, False
    logits = model(torch.tensor([context + tail]), attention_mask=sees[None, None]).logits
    return logits[0, start:].log_softmax(-1)


def steps(model):
    """(example, distractor, log p over the vocabulary, wanted token) with one pass for each step."""
    for example in EXAMPLES:
        for distractor in example.distractors:
            for at, token in enumerate([*distractor, END]):
                log_p = library_log_p(model, example.context.ids, [*distractor[:at], MASK])[-1]
                yield example, distractor, log_p, token


def test_the_plain_loss_equals_one_pass_for_each_step(model):
    expected = torch.stack([-log_p[token] for _, _, log_p, token in steps(model)]).mean()
    assert distractor_loss(model, collate(EXAMPLES, TOKENIZER)).item() == pytest.approx(expected.item(), abs=1e-4)


def test_parallel_mlm_adds_every_token_predicted_from_masks_alone(model):
    losses = []
    for example in EXAMPLES:
        for distractor in example.distractors:
            log_p = library_log_p(model, example.context.ids, [MASK] * (len(distractor) + 1), causal=False)
            losses += [-log_p[at, token] for at, token in enumerate([*distractor, END])]
    plain = distractor_loss(model, collate(EXAMPLES, TOKENIZER))
    both = distractor_loss(model, collate(EXAMPLES, TOKENIZER, parallel=True), parallel=0.5)
    assert (both - plain).item() == pytest.approx(0.5 * torch.stack(losses).mean().item(), abs=1e-4)


def test_answer_negative_counts_the_answers_tokens_that_the_distractor_lacks(model):
    expected = [
        sum(-math.log(1 - log_p[token].exp().item()) for token in set(example.context.answer) - set(distractor))
        for example, distractor, log_p, _ in steps(model)
    ]
    batch = collate(EXAMPLES, TOKENIZER)
    added = distractor_loss(model, batch, negative=2) - distractor_loss(model, batch)
    assert added.item() == pytest.approx(2 * sum(expected) / len(expected), abs=1e-5)


def test_answer_negative_stays_finite_when_the_answers_token_is_certain():
    assert answer_negative(torch.tensor([[0.0, -100.0]]), torch.tensor([[0, -1]])).isfinite().all()


def test_validation_uses_the_plain_loss(model):
    learner = Learner(model, parallel=1, negative=1).eval()
    loss = learner(**collate(EXAMPLES, TOKENIZER, parallel=True))["loss"]
    assert loss.item() == pytest.approx(distractor_loss(model, collate(EXAMPLES, TOKENIZER)).item(), abs=1e-4)
