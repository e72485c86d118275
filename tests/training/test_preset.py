import pytest
from django.core.management import CommandError, call_command

from annotation.models import Study
from annotation.studies import close_study
from corpus.models import Dataset, Question
from generation import job_kinds
from generation.generators import GENERATORS
from generation.interface import Proposal
from jobs.lifecycle import retry
from jobs.models import Job
from tests.training.cast import colours
from training import preset

ONE_SENTENCE = "the farmers brought {} sacks of wheat to the mill by the river"
MODELS = dict.fromkeys(preset.GENERATORS, "owner/model")


@pytest.fixture
def questions(db, monkeypatch):
    """Six questions that the thesis would take, and two that it would not. Each generator adds its name."""

    def propose(self, tasks, round_number):
        return [[Proposal(f"{task.reference} {self.name}", "scripted")] for task in tasks]

    for name in preset.GENERATORS:
        monkeypatch.setattr(GENERATORS[name], "propose", propose)
    monkeypatch.setattr(job_kinds, "resolve_model", lambda name: f"/hub/{name}")
    texts = [*map(ONE_SENTENCE.format, range(6)), "wheat", f"They came. Then {ONE_SENTENCE.format(9)}."]
    dataset = Dataset.objects.create(name="mills", published=True, question_count=len(texts))
    dataset.questions.set(Question.objects.create(text="Why?", references=[{"text": text}]) for text in texts)


def test_closing_its_study_starts_the_thesis_recipe(questions, api, run_jobs, django_capture_on_commit_callbacks):
    order = {"name": "t", "dataset": "mills", "validators": ["Ada", "Bo"], "pairs": [colours("mrpc")], "budget": 0.5}
    assert api.post("/api/v1/thesis", order | {"models": MODELS | {"bdg": "/tmp"}}, format="json").status_code == 400
    assert api.post("/api/v1/thesis", order | {"models": MODELS}, format="json").status_code == 202
    run_jobs()

    study = Study.objects.get(name="t")
    assert [dataset.sample_count for dataset in study.datasets.all()] == [6, 6, 6]
    with django_capture_on_commit_callbacks() as callbacks:
        close_study(study)
    callbacks[0]()

    params = Job.objects.get(kind="train").params
    assert (params["recipe"], params["settings"]["budget"]) == ("thesis", 0.5)
    assert params["data"] == ["mrpc", "t-back-translation", "t-bdg", "t-paws-paraphrase"]


def test_a_retry_goes_on_from_the_generator_that_failed(questions, run_jobs, monkeypatch):
    options = [word for name, model in MODELS.items() for word in (f"--{name}", model)]
    with monkeypatch.context() as broken, pytest.raises(CommandError, match="bdg: ZeroDivisionError"):
        broken.setattr(GENERATORS["bdg"], "propose", lambda *_: 1 / 0)
        call_command("thesis", "t", "--from", "mills", "--validators", "Ada", "Bo", *options)

    retry(Job.objects.get(kind="thesis"))
    run_jobs()

    assert Study.objects.get(name="t").datasets.count() == Job.objects.filter(kind="generate").count() == 3


def test_the_page_names_a_missing_model_before_any_work(questions, web):
    form = {"name": "t", "dataset": "mills", "limit": 0, "first": "Ada", "second": "Bo", "budget": 1}
    assert "bdg" in web.post("/admin/thesis/", form).context["form"].non_field_errors()[0]
    assert not Job.objects.exists()
    assert web.post("/admin/thesis/", form | MODELS).status_code == 302
