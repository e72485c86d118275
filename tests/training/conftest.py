import pytest

from corpus.models import Checkpoint
from tests.training.cast import QUICK, colours


@pytest.fixture(scope="session")
def nli(tmp_path_factory):
    from tests.tiny_models import tiny_nli

    return tiny_nli(tmp_path_factory.mktemp("nli"))


@pytest.fixture
def starter(nli, monkeypatch):
    """The starter grader, on a tiny model."""
    monkeypatch.setenv("ANSWERLAB_STARTER_MODEL", nli)


@pytest.fixture
def train(starter, run_jobs):
    from training.start import start_training

    def train(name="tuned", data=None, recipe="contextual", model="", **settings):
        settings = (QUICK if recipe == "contextual" else {}) | settings
        start_training(recipe, data or [colours()], name, model=model, settings=settings)
        job = run_jobs()
        assert job.status == "done", [job.error, *job.log.values_list("text", flat=True)]
        return Checkpoint.objects.get(name=name)

    return train
