import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotation.models import Judgment, Study
from annotation.studies import close_study, set_state
from corpus.models import Checkpoint, Sample
from jobs.models import Job
from tests.training.cast import colours
from training import review
from training.graders.answers import Grade
from training.grading import Grading
from training.registry import serving

pytestmark = pytest.mark.usefixtures("db", "starter")

GRADES = {"red red": Grade(0.99), "blue blue": Grade(0.01), "unsure": Grade(0.6, unsure=True), "disputed": Grade(0.1)}


@pytest.fixture
def known_grades(monkeypatch):
    def grade(answers, *_):
        return Grading("starter", [], [GRADES[answer.candidate] for answer in answers])

    monkeypatch.setattr(review, "grade", grade)


def doubtful(*candidates):
    """A dataset in which these are the candidates of the first samples that claim to be correct."""
    colours()
    samples = list(Sample.objects.filter(label="correct")[: len(candidates)])
    for sample, candidate in zip(samples, candidates, strict=True):
        Sample.objects.filter(pk=sample.pk).update(candidate=candidate)
    return [sample.pk for sample in samples]


def picked(name):
    return set(Study.objects.get(name=name).items.filter(picked=True).values_list("sample", flat=True))


def test_disputes_go_first_and_nothing_is_sent_twice(known_grades, capsys):
    unsure, disputed, held_out = doubtful("unsure", "disputed", "disputed")
    Sample.objects.filter(pk=held_out).update(split="test")

    for name in ("one", "two", "three"):
        call_command("review", name, "--from", "colours", "--validators", "Ada", "--limit", "1")

    assert (picked("one"), picked("two")) == ({disputed}, {unsure})
    assert "No study is needed" in capsys.readouterr().out


def test_uploaded_answers_reach_a_study(known_grades, web, api, run_jobs):
    sheet = b"reference,candidate,mark\nlight,red red,A\nlight,unsure,see me\n"
    api.post("/api/v1/graded-files", {"file": SimpleUploadedFile("class.csv", sheet)})

    web.post(run_jobs().result["url"] + "review/", {"name": "check", "validators": "Ada\r\nBo\r\n", "limit": 9})

    assert run_jobs().status == "done"
    assert Sample.objects.get(pk__in=picked("check")).candidate == "unsure"


def test_closing_the_study_trains_once_and_promotes_nothing(
    known_grades, api, run_jobs, django_capture_on_commit_callbacks, monkeypatch
):
    monkeypatch.setattr("jobs.lifecycle._publish", lambda *_: None)
    doubtful("disputed")
    api.post(
        "/api/v1/reviews",
        {"name": "check", "datasets": ["colours"], "validators": ["Ada"], "train": True},
        format="json",
    )
    study = Study.objects.get(pk=run_jobs().result["study"])
    Judgment.objects.create(item=study.items.get(), validator=study.participants.get().validator, verdict="incorrect")

    for _ in range(2):
        with django_capture_on_commit_callbacks(execute=True):
            close_study(set_state(study, Study.State.OPEN))
    run_jobs()

    assert Job.objects.filter(kind="train").count() == 1
    snapshot = Checkpoint.objects.get().evaluations.get().snapshot
    assert snapshot.rows.get(candidate="disputed").label == "incorrect"
    assert serving() == "starter"
