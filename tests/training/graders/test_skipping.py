import pytest
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification

from engines.adapters import adapting
from engines.training import Schedule
from training.graders import fitting


def test_easy_rows_are_mostly_skipped_and_count_as_before_on_average():
    torch.manual_seed(0)
    weights = fitting.drawn_weights(torch.tensor([0.0, 0.025, 0.125, 0.25, 0.9]).repeat(40_000, 1))

    assert (weights > 0).float().mean(0).tolist() == pytest.approx([0, 0.1, 0.5, 1, 1], abs=0.01)
    assert weights.mean(0).tolist() == pytest.approx([0, 1, 1, 1, 1], abs=0.05)


def test_each_row_is_weighed_by_its_own_error_and_the_loss_stays_whole(monkeypatch):
    torch.manual_seed(0)
    sizes = {"hidden_size": 256, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 256}
    model = AutoModelForSequenceClassification.from_config(AutoConfig.for_model("bert", vocab_size=50, **sizes))
    model.classifier.bias.data = torch.tensor([0.0, 1.0])  # It errs more on the row labelled 0.
    mask = (torch.arange(8) < torch.tensor([[3], [8]])).long()  # The shorter row is computed second.
    batch, labels = {"input_ids": torch.randint(3, 50, (2, 8)), "attention_mask": mask}, torch.tensor([0.0, 1.0])
    monkeypatch.setattr(fitting, "drawn_weights", lambda errors: 2.0 * (errors > 0.5))

    with adapting(model, Schedule()):
        network, plain = fitting.PairNetwork(model, 1), fitting.PairLoss(model, 1)
        if not network.skips_rows:
            pytest.skip("This processor multiplies in another format.")
        ours, first = network(batch, labels)["loss"], plain(labels[:1], **{key: ids[:1] for key, ids in batch.items()})

        torch.testing.assert_close(ours, plain(labels, **batch), atol=0.01, rtol=0)
        found, wanted = (torch.autograd.grad(loss, model.classifier.bias) for loss in (ours, first))
        torch.testing.assert_close(found, wanted, atol=0.01, rtol=0)
