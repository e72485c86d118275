"""SIGKILL of a worker in the middle of a transaction of an import, a generation run and a training run."""

import signal

import pytest

from corpus.storing import BATCH

pytestmark = pytest.mark.server

ROWS = 2 * BATCH + 1
QUESTIONS = """
from corpus.models import Dataset
from tests.training.snapshots.cast import make_questions
Dataset.objects.create(name="questions", published=True, question_count=200).questions.set(make_questions(200))
"""
CANDIDATES = """
import json
from corpus.models import Sample
print(json.dumps(sorted(Sample.objects.values_list("candidate", flat=True))))
"""


def survive(site, pk, kind, made):
    """Kill one worker, see that the list `made` shows nothing of its work, and let another finish the job."""
    before = site.call(made)
    site.env["DIE_DURING"] = kind
    doomed = site.spawn("worker")
    del site.env["DIE_DURING"]
    assert doomed.wait(240) == -signal.SIGKILL, site.log.read_text()
    assert (site.job(pk)["status"], site.call(made)) == ("running", before)

    site.wait_out_the_dead()
    site.spawn("sweep")
    site.spawn("worker")
    job = site.finished(pk)
    assert site.call(made)["count"] == before["count"] + 1
    return job


def test_an_import(site):
    site.serve()
    table = "context,reference,candidate\n" + "".join(f"Passage {n},right,{n:04}\n" for n in range(ROWS))
    pk = site.call("datasets", data={"name": "rows"}, files={"file": ("rows.csv", table)})["id"]
    survive(site, pk, "load", "datasets")
    assert site.python(CANDIDATES) == [f"{n:04}" for n in range(ROWS)]
    counts = "from corpus.models import *; print([each.objects.count() for each in (Dataset, Passage, Question)])"
    assert site.python(counts) == [1, ROWS, ROWS]


def test_a_generation_run(site):
    site.serve()
    site.python(QUESTIONS)
    start = "from generation.runs import start_generation; from corpus.models import Dataset\n"
    start += "print(start_generation(Dataset.objects.get(), 'backwards', 'made', screening='thesis', min_words=1).pk)"
    survive(site, site.python(start), "generation-shard", "datasets")
    assert site.python(CANDIDATES) == sorted(f"the long reference answer on topic {n}"[::-1] for n in range(200))


def test_a_training_run(site, tmp_path):
    from tests.tiny_models import tiny_nli

    site.env["ANSWERLAB_STARTER_MODEL"] = model = tiny_nli(tmp_path / "nli")
    site.serve()
    start = "from tests.training.cast import QUICK, colours; from training.start import start_training\n"
    start += f"print(start_training('contextual', [colours(questions=100)], 'g', model={model!r}, settings=QUICK).pk)"
    job = survive(site, site.python(start), "train", "models")
    steps = [step for step, _ in job["curves"]["training loss"]]
    assert steps == list(range(1, len(steps) + 1)) and len(steps) > 4
    assert site.call("grade", json={"reference": "light", "candidate": "red", "model": "g"})["grader"] == "g"
