import pytest
from torch.nn.utils import parameters_to_vector

from engines.training import Schedule
from training.graders.answers import Answer, Labelled
from training.graders.profile import Profile
from training.graders.tuning import trainable_grader, tune

ROWS = [Labelled(Answer(["light"], f"{word} {n}"), word == "red") for n in range(16) for word in ("red", "blue")]


@pytest.mark.server
def test_two_processes_learn_what_one_would(nli, tmp_path):
    def run(processes):
        grader, steps = trainable_grader("g", nli, Profile({}, 0.5), seed=47), []
        before = parameters_to_vector(grader.scorer.model.parameters()).detach()
        schedule = Schedule(epochs=2, learning_rate=1e-4, batch_size=8, patience=3)
        report = lambda done, total: steps.append(done), lambda *point: None
        folder = tmp_path / str(processes)
        checks = tune(grader, ROWS, ROWS, schedule, folder, *report, tunes="adapters", processes=processes)
        return parameters_to_vector(grader.scorer.model.parameters()).detach() - before, steps, checks

    (alone, steps, checks), (shared, shared_steps, shared_checks) = run(1), run(2)

    assert shared_steps == steps == list(range(9))
    assert [check["epoch"] for check in shared_checks] == [check["epoch"] for check in checks] == [1, 2]
    assert (shared - alone).norm() < 0.1 * alone.norm()
