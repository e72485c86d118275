import pytest
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification

from engines import encoder, int8
from engines.adapters import Adapted, adapting
from engines.devices import has_fast_bf16
from engines.training import Schedule
from tests.tiny_models import DEBERTA_V3

BATCH = {"input_ids": torch.arange(3, 27).view(2, 12), "attention_mask": torch.ones(2, 12, dtype=torch.long)}


@pytest.fixture(autouse=True)
def no_bf16(monkeypatch):
    monkeypatch.setattr(encoder, "has_fast_bf16", lambda device: False)
    torch.manual_seed(0)


def error(ours, exact):
    return ((ours - exact).norm(dim=-1) / exact.norm(dim=-1)).max()


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_eight_bits_survive_a_huge_activation_and_a_huge_neighbour(dtype):
    layer = torch.nn.Linear(256, 512, bias=True)
    bf16 = dtype == torch.bfloat16
    if not int8.suits(layer) or (bf16 and not has_fast_bf16(layer.weight.device)):
        pytest.skip("This processor multiplies in another format.")
    layer.weight.data[:, 7] = 0  # The huge activation carries nothing, so all that it can do is drown the others.
    inputs, gradient = torch.randn(5, 256), torch.randn(5, 512)
    inputs[:, 7], inputs[0] = 60, inputs[0] * 1000
    inputs.requires_grad_()

    quick, exact = int8.Int8Linear(layer, for_training=True), layer(inputs)
    with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
        ours = quick(inputs)

    assert ours.dtype == dtype
    assert error(ours, exact) < 0.08
    assert error(*(torch.autograd.grad(outputs, inputs, gradient)[0] for outputs in (ours, exact))) < 0.03


@pytest.mark.parametrize("kind", ["bert", "deberta-v2"])
def test_what_adapters_learn_is_folded_into_the_upper_layers_alone(kind):
    sizes = {"hidden_size": 16, "num_hidden_layers": 8, "num_attention_heads": 2, "intermediate_size": 32}
    options = DEBERTA_V3 if kind == "deberta-v2" else {}
    config = AutoConfig.for_model(kind, vocab_size=50, initializer_range=0.2, **sizes, **options)
    model = AutoModelForSequenceClassification.from_config(config).eval()
    before = {name: weights.clone() for name, weights in model.state_dict().items()}

    with adapting(model, Schedule(learning_rate=1e-3)) as optimizer:
        encoder.pair_logits(model, BATCH)[:, 0].sum().backward()
        optimizer.step()
        learned = encoder.pair_logits(model, BATCH)

    torch.testing.assert_close(model(**BATCH).logits, learned, atol=1e-4, rtol=1e-4)
    assert model.state_dict().keys() == before.keys()
    changed = {name for name, weights in model.state_dict().items() if not weights.equal(before[name])}
    assert {name.split(".")[3] for name in changed if ".layer." in name} == set("234567")

    for weights in model.parameters():  # As a later stage that trains every layer would.
        weights.data *= 1.5
    torch.testing.assert_close(model(**BATCH).logits, encoder.pair_logits(model, BATCH), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("live", [[], [2], [0, 3]])
def test_rows_without_a_gradient_leave_the_others_theirs(live):
    layer = torch.nn.Linear(256, 512)
    if not int8.suits(layer):
        pytest.skip("This processor multiplies in another format.")
    inputs, gradient = torch.randn(4, 3, 256, requires_grad=True), torch.randn(4, 3, 512)
    kept = torch.zeros(4, 1, 1).index_fill_(0, torch.tensor(live, dtype=torch.long), 1)
    quick = int8.Int8Linear(layer, for_training=True)

    (whole,), (part,) = (torch.autograd.grad(quick(inputs), inputs, each) for each in (gradient, gradient * kept))

    torch.testing.assert_close(part, whole * kept)


def test_layers_that_share_a_rounded_input_give_what_they_would_alone():
    layers = [torch.nn.Linear(256, 256) for _ in range(3)]
    if not int8.suits(layers[0]):
        pytest.skip("This processor multiplies in another format.")
    layers[:2] = int8.Int8Linear(layers[0]), Adapted(layers[1])
    shared = int8.Rounded(inputs := torch.randn(2, 3, 256))

    for layer in layers * 2:
        assert int8.through(layer, shared).equal(layer(inputs))
