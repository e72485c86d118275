from collections import Counter

import pytest
import torch

from engines import training
from engines.errors import InputError
from engines.training import Schedule, fit, plan_batches

POINTS = torch.linspace(-1, 1, 32)[:, None]


class Line(torch.nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.layers = torch.nn.Sequential(torch.nn.Linear(1, 8), torch.nn.Dropout(0.2), torch.nn.Linear(8, 1))

    def forward(self, points):
        return {"loss": (self.layers(points) - 3 * points).square().mean()}

    def weights(self):
        return torch.nn.utils.parameters_to_vector(self.parameters()).tolist()


def train(network, folder, patience=0, points=POINTS, **options):
    schedule = Schedule(epochs=5, learning_rate=0.05, batch_size=8, patience=patience)
    return fit(network, [1] * 32, lambda rows: {"points": points[rows]}, schedule, folder, **options)


def test_batches_cover_each_epoch_and_need_little_padding():
    lengths = [10 + 7 * row % 200 for row in range(1000)]
    batches = plan_batches(lengths, Schedule(epochs=2.5))

    assert Counter(Counter(row for batch in batches for row in batch).values()) == {2: 500, 3: 500}
    padded = sum(len(batch) * max(lengths[row] for row in batch) for batch in batches)
    assert padded < 1.1 * 2.5 * sum(lengths)


def test_it_stops_when_patience_runs_out_and_keeps_the_best(tmp_path):
    network, scores, seen = Line(), iter([1, 3, 2, 2, 9]), []

    def validate():
        seen.append(network.weights())
        return {"score": next(scores)}

    checks = train(network, tmp_path, patience=2, validate=validate)

    assert [check["epoch"] for check in checks] == [1, 2, 3, 4]
    assert network.weights() == seen[1] != seen[3]


@pytest.mark.parametrize("patience", [0, 9])
def test_a_stopped_run_resumes_to_the_very_same_weights(tmp_path, monkeypatch, patience):
    monkeypatch.setattr(training, "SAVE_EVERY_SECONDS", 0)
    whole, resumed, steps = Line(), Line(), []
    options = {"patience": patience, "validate": lambda: {"score": 1}}  # The first check stays the best.
    checks = train(whole, tmp_path / "whole", **options)

    def stop(done, total):
        if done == 11:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(Line(), tmp_path / "stopped", on_step=stop, **options)
    (tmp_path / "stopped" / "checkpoint-11").mkdir()  # A save that a kill cut short.

    assert train(resumed, tmp_path / "stopped", on_step=lambda done, total: steps.append(done), **options) == checks
    assert steps == list(range(10, 21))
    assert resumed.weights() == whole.weights()


def test_a_diverging_run_fails_instead_of_saving_nonsense(tmp_path):
    with pytest.raises(InputError, match="learning-rate"):
        train(Line(), tmp_path, points=POINTS * torch.nan)
