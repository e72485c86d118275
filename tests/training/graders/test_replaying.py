"""These need a GPU."""

import pytest
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification

from tests.tiny_models import DEBERTA_V3
from training.graders.fitting import PairLoss, PairNetwork

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="No CUDA device.")


def small_model(kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    options = DEBERTA_V3 if kind == "deberta-v2" else {}
    config = AutoConfig.for_model(kind, vocab_size=50, initializer_range=0.2, **sizes, **options)
    return AutoModelForSequenceClassification.from_config(config).cuda()


def random_batch(length):
    mask = (torch.arange(length) < torch.randint(3, length, (4, 1))).long()
    batch = {"input_ids": torch.randint(3, 50, (4, length)).cuda(), "attention_mask": mask.cuda()}
    return batch, torch.randint(2, (4,)).float().cuda()


@pytest.mark.parametrize("kind", ["bert", "roberta", "deberta-v2"])
def test_a_replayed_step_follows_new_rows_and_new_weights(kind):
    model = small_model(kind).eval()
    network, weights = PairNetwork(model, 1), list(model.parameters())
    optimizer = torch.optim.SGD(weights, lr=0.3)

    for length in (32, 64, 32, 64, 32):
        batch, labels = random_batch(length)
        with torch.autocast("cuda", torch.bfloat16):  # As the Trainer calls it.
            plain, replayed = PairLoss(model, 1)(labels, **batch), network(batch, labels)["loss"]
        wanted = torch.autograd.grad(plain / 2, weights)
        optimizer.zero_grad()
        (replayed / 2).backward()

        torch.testing.assert_close(replayed, plain, atol=1e-3, rtol=1e-3)
        torch.testing.assert_close(tuple(each.grad for each in weights), wanted, atol=2e-3, rtol=2e-2)
        optimizer.step()
    assert len(network.replayed.graphs) == 2


def test_each_replay_draws_its_own_dropout():
    network, (batch, labels) = PairNetwork(small_model("bert").train(), 1), random_batch(32)
    assert len({network(batch, labels)["loss"].item() for _ in range(3)}) == 3
