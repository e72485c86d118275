"""A tiny model is trained by each caller, and its generator must then write what it was taught."""

import pytest
from django.core.management import call_command
from django.urls import reverse

from corpus.models import Checkpoint, Dataset
from engines import training
from jobs.run import Interrupted, Run
from tests.tiny_masked_lm import tiny_masked_lm
from tests.tiny_models import tiny_t5
from training.recipes import RECIPES
from training.start import start_training

WRONG = ["the blue light", "no heat", "cold water"]
RACE = [("The light is red.", "what is it", "the red light", WRONG)]
PAWS = [("", "", "red water", ["blue heat"]), ("", "", "the light", ["the heat"])]
QUICK = {"epochs": 40, "learning_rate": 1e-2}


def generated(name):
    return list(Dataset.objects.named(name).samples.order_by("pk").values_list("candidate", "label", "method"))


@pytest.fixture
def base(db, home):
    """Pages and the API take no folder, so the starting point is a model of this installation."""

    def register(build):
        build(home / "base")
        return Checkpoint.objects.create(name="base", kind="base", folder="base").name

    return register


def test_bdg_from_the_command_line_with_both_extra_losses(dataset, tmp_path):
    dataset("race", "incorrect", RACE)
    model = tiny_masked_lm(tmp_path, hidden_dropout_prob=0)
    losses = "--parallel-mlm 1 --answer-negative 1 --epochs 40 --learning-rate 0.01 --passage-tokens 9"
    call_command("train", *f"bdg --data race --name m --model {model} {losses}".split())
    call_command("generate", *"race --generator bdg --model m --name out --min-words 1 --screening thesis".split())  # noqa: SIM905

    candidates, labels, methods = zip(*generated("out"), strict=True)
    assert candidates[0] in WRONG
    assert len(set(candidates)) == 3
    assert (labels, methods) == (("incorrect",) * 3, ("greedy", "diverse", "diverse"))


def test_bdg_resumes_from_a_save(dataset, tmp_path, monkeypatch, run_jobs):
    dataset("race", "incorrect", RACE)
    monkeypatch.setattr(training, "SAVE_EVERY_SECONDS", 0)
    steps, progress = [], Run.progress

    def stop_once(run, done, total=None, step=None):
        if step == "Training":
            steps.append(done)
            if steps == [0, 1, 2, 3]:
                raise Interrupted
        progress(run, done, total, step)

    monkeypatch.setattr(Run, "progress", stop_once)
    start_training("bdg", ["race"], "m", model=tiny_masked_lm(tmp_path), settings={"epochs": 4})
    assert (run_jobs().error, steps) == ("", [0, 1, 2, 3, 2, 3, 4])


def test_bdg_from_the_admin_reports_its_validation_loss(dataset, base, web, run_jobs):
    race = dataset("race", "incorrect", [("", f"what {n}", "the red light", WRONG[:1]) for n in range(2)], "train")
    dataset("dev", "incorrect", [("", "what 9", "the red light", WRONG[:1])], "validation")
    form = {key: field.initial for key, field in RECIPES["bdg"].settings.items()} | QUICK
    web.post(
        f"{reverse('train')}?recipe=bdg",
        {**form, "name": "m", "datasets": ["race", "dev"], "model": base(tiny_masked_lm)},
    )
    job = run_jobs()
    assert "Validation loss a token" in web.get(job.result["url"]).text
    assert Checkpoint.objects.get(name="m").details["figures"]["Validation loss a token"] < 1  # A guess scores 4.9.

    form = {"dataset": race.pk, "generator": "bdg", "bdg.model": "m", "name": "out", "per_question": 1}
    response = web.post(reverse("generate"), {**form, "min_words": 1, "limit": 1, "screening": "thesis"})
    assert response.status_code == 302, response.context["form"].errors
    assert run_jobs().error == ""
    assert generated("out") == [("the blue light", "incorrect", "greedy")]


def test_the_paraphraser_from_the_api_learns_both_ways_and_skips_slight_pairs(dataset, base, api, run_jobs):
    dataset("paws", "correct", PAWS)
    order = {"recipe": "paraphraser", "data": ["paws"], "name": "m", "model": base(tiny_t5)}
    assert (
        api.post("/api/v1/models", {**order, "settings": {**QUICK, "min_changes": 2}}, format="json").status_code == 202
    )
    assert "Trained on 2 pairs" in run_jobs().result["summary"]

    dataset("answers", "", [("", "why", "blue heat", [])])
    order = {"dataset": "answers", "generator": "paws-paraphrase", "model": "m", "name": "out", "min_words": 1}
    assert (
        api.post("/api/v1/generations", {**order, "settings": {"screening": "thesis"}}, format="json").status_code
        == 202
    )
    assert run_jobs().error == ""
    assert generated("out") == [("red water", "correct", "paraphrase")]
