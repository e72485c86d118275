import pytest
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification

from engines import encoder
from engines.errors import InputError
from engines.scoring import PairScorer
from tests.tiny_models import DEBERTA_V3, tiny_nli


@pytest.mark.parametrize(
    ("kind", "options"), [("bert", {}), ("roberta", {}), ("deberta-v2", DEBERTA_V3), ("electra", {})]
)
def test_the_short_forward_pass_has_the_librarys_logits_and_gradients(kind, options, monkeypatch):
    monkeypatch.setattr(encoder, "has_fast_bf16", lambda device: False)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    config = AutoConfig.for_model(kind, vocab_size=50, initializer_range=0.5, **sizes, **options)
    model = AutoModelForSequenceClassification.from_config(config).eval()
    mask = (torch.arange(30) < torch.tensor([[30], [11], [3]])).long()
    batch = {"input_ids": torch.randint(3, 50, (3, 30)), "attention_mask": mask}

    ours, theirs = encoder.pair_logits(model, batch), model(**batch).logits

    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)
    gradients = (torch.autograd.grad(logits.sum(), list(model.parameters())) for logits in (ours, theirs))
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)
    states = model(**batch, output_hidden_states=True).hidden_states[1]
    states = model.get_input_embeddings()(batch["input_ids"]) if kind == "electra" else states
    torch.testing.assert_close(encoder.text_vectors(model, batch)[1], states[1, :11].mean(0), atol=1e-4, rtol=1e-4)
    frozen = encoder.freeze_for_scoring(model, torch.device("cpu"))
    torch.testing.assert_close(encoder.pair_logits(frozen, batch), theirs, atol=1e-4, rtol=1e-4)


def test_pairs_come_back_in_order_with_named_columns(tmp_path):
    scorer = PairScorer(tiny_nli(tmp_path))
    pairs = [("red", "blue"), ("water " * 900, "light"), ("no heat", "yes")]

    together = scorer.nli(pairs)

    for pair, row in zip(pairs, together, strict=True):
        assert row == pytest.approx(scorer.probabilities([pair])[0, [1, 2, 0]], abs=0.01)
    assert scorer.nli([]).shape == (0, 3)
    assert scorer.encode([("red [SEP] blue", "no")]) == scorer.encode([("red blue", "no")])


def test_other_classifiers_and_pickles_are_refused(tmp_path):
    scorer = PairScorer(tiny_nli(tmp_path, labels=("sad", "glad")))
    with pytest.raises(InputError, match="Expected an NLI model"):
        scorer.nli([("a", "b")])
    torch.save(scorer.model.state_dict(), tmp_path / "pytorch_model.bin")
    (tmp_path / "model.safetensors").unlink()
    with pytest.raises(InputError, match="cannot be used"):
        PairScorer(tmp_path)
