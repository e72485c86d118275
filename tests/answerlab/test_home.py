import re

import pytest

from annotation.design import Design
from annotation.simulation import simulate
from annotation.studies import create_study
from corpus.models import Checkpoint, Dataset, Question, Sample
from jobs.lifecycle import submit
from jobs.models import QUEUES, Worker
from training.registry import promote
from training.snapshots.building import start_snapshot


def next_step(web):
    (step,) = re.findall(r'id="next-\d+" class="al-button" href="(.*?)">(.*?)</a>', web.get("/admin/").text)
    assert web.get(step[0].replace("&amp;", "&")).status_code == 200
    return step[1]


@pytest.fixture
def source(db):
    dataset = Dataset.objects.create(name="quiz <b>", published=True, question_count=30)
    dataset.questions.set(
        Question.objects.create(text=f"Question {n}?", references=[{"text": f"Answer {n}"}]) for n in range(30)
    )
    return dataset


def generated(source, label):
    dataset = Dataset.objects.create(
        name=label, parent=source, published=True, sample_count=30, **{f"{label}_count": 30}
    )
    for question in source.questions.all():
        Sample.objects.create(
            dataset=dataset, question=question, candidate=f"{label} {question.pk}", label=label, origin="generated"
        )
    return dataset


def test_the_next_step_follows_the_loop(web, source, run_jobs):
    assert next_step(web) == "Generate right answers"
    datasets = [generated(source, "correct")]
    assert next_step(web) == "Generate wrong answers"
    datasets.append(generated(source, "incorrect"))
    assert next_step(web) == "Start a study"

    study = create_study(Design(name="study", datasets=datasets, validators=["a", "b"], simulated=True))
    assert next_step(web) == "Follow the study"
    for participant in study.participants.all():
        simulate(participant, lambda sample: sample.label)
    assert next_step(web) == "Make a snapshot"
    assert "judgments (simulated)" in web.get("/admin/").text
    assert "(simulated)" in web.get("/admin/annotation/study/").text

    start_snapshot("frozen", ["correct", "incorrect"])
    assert next_step(web) == "Watch the job"
    snapshot = run_jobs().result["snapshot"]
    assert next_step(web) == "Train a grader"

    Checkpoint.objects.create(name="mine", kind="grader", details={"snapshot": snapshot, "caveats": []})
    assert "Compare and promote" in web.get("/admin/").text
    promote("mine")
    assert next_step(web) == "Grade answers"


def test_names_stay_text(web, source):
    assert "quiz &lt;b&gt;" in web.get("/admin/").text


def test_it_says_when_no_worker_runs(web):
    assert "No worker is running" in web.get("/admin/").text
    Worker.objects.create(name="here", queues=list(QUEUES))
    assert "No worker is running" not in web.get("/admin/").text


def test_it_shows_a_running_job(web):
    submit("load", {}, title="Load the quiz")
    assert "Load the quiz" in web.get("/admin/").text
