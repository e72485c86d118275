import json

import pytest
from django.core.management import CommandError, call_command

from annotation.models import Item, Judgment, Study, Validator
from corpus.models import Checkpoint, Dataset
from engines.errors import InputError
from engines.reading.examples import Prediction
from engines.reading.reader import Reader
from jobs.models import Job
from tests.generation.expansion.cast import ARTICLES

COAST = "the northern coast of France"
ANSWERS = {question: answer for rows in ARTICLES.values() for _, question, answer in rows}


@pytest.fixture
def scripted(reader, monkeypatch):
    """Right every time, but for the paper's own false negative, where the context has it."""

    def read(self, examples, parts=None, slide=True):
        for example in examples:
            text = ANSWERS[example.question]
            text = COAST if text == "France" and COAST in example.context else text
            start = example.context.index(text)
            yield Prediction((start, start + len(text)), text)

    monkeypatch.setattr("engines.reading.reader.Reader.read", read)
    return reader


@pytest.fixture
def spans(padded, scripted, starter):
    call_command("evaluate", scripted, "padded", readings=["windows", "truncated"], spans="found")
    return Dataset.objects.named("found")


def judge(sample, verdict, simulated=False):
    item = Item.objects.create(study=Study.objects.create(name="check", state="closed"), sample=sample)
    Judgment.objects.create(
        item=item, validator=Validator.objects.create(name="A", simulated=simulated), verdict=verdict
    )


def test_every_way_of_reading_is_scored_beside_the_original(padded, scripted, reranker, starter, capsys):
    call_command("evaluate", scripted, "padded", reranker=reranker, json=True)
    report = json.loads(capsys.readouterr().out)

    assert [(arm["contexts"], arm["reading"], arm["em"]["value"]) for arm in report["arms"][:-1]] == [
        ("original", "windows", 1),
        *(("expanded", reading, 0.8) for reading in ("truncated", "windows", "pruned")),
    ]
    assert report["f1"]["value"] == pytest.approx((4 + 0.4) / 5)
    assert report["judged"]["value"] >= 0.8
    assert sum(one["questions"] for one in report["arms"][1]["by_position"]) == 5


def test_spans_are_neither_offered_nor_taken_for_another_expansion(spans, web):
    offered = web.get("/admin/readers/experiment/").context["form"].fields["dataset"].queryset
    assert [dataset.name for dataset in offered] == ["wiki"]
    with pytest.raises(CommandError, match="expanded already"):
        call_command("expand", "found", name="twice")


def test_a_good_reader_gets_no_warning_about_chance(wiki, scripted, capsys):
    call_command("evaluate", scripted, "wiki", grader="none")
    assert "Not clearly better" not in capsys.readouterr().out


def test_a_stopped_evaluation_goes_on_where_it_was(wiki, scripted, monkeypatch):
    asked, read = [], Reader.read

    def failing_once(self, examples, *arguments, **options):
        asked.extend(example.question for example in examples)
        if len(asked) == 4:
            raise InputError("The power went.")
        return read(self, examples, *arguments, **options)

    monkeypatch.setattr(Reader, "read", failing_once)
    monkeypatch.setattr("engines.reading.reader.EXAMPLES_AT_ONCE", 2)
    with pytest.raises(CommandError, match="power"):
        call_command("evaluate", scripted, "wiki", grader="none")
    job = Job.objects.get(kind="evaluate-reader")
    call_command("resume", job.pk)
    job.refresh_from_db()

    assert [asked.count(question) for question in dict.fromkeys(asked)] == [1, 1, 2, 2, 1]
    assert job.result["report"]["arms"][0]["em"]["value"] == 1
    assert not job.folder.exists()


def test_an_exported_expansion_still_knows_its_paragraphs(padded, reader, reranker, tmp_path, capsys):
    call_command("export", "padded", output=tmp_path / "padded.json")
    call_command("load", str(tmp_path / "padded.json"), name="again")
    call_command("evaluate", reader, "again", reranker=reranker, grader="none")
    assert "F1 by the original's position" in capsys.readouterr().out


def test_a_span_in_added_text_becomes_one_sample_and_once_judged_a_label(spans, scripted, capsys):
    [sample] = spans.samples.all()
    assert (sample.candidate, sample.origin) == (COAST, "generated")
    judge(sample, "correct")
    call_command("accept", "found", name="better")
    capsys.readouterr()
    call_command("evaluate", scripted, "better", readings=["windows"], grader="none", json=True)

    assert json.loads(capsys.readouterr().out)["em"]["value"] == 1
    sample.question.refresh_from_db()
    assert sample.question.reference_texts == ["France"]


def test_the_grader_accepts_only_when_trusted_and_never_against_a_validator(spans):
    spans.samples.update(label="correct", extra=spans.samples.get().extra | {"unsure": False})
    with pytest.raises(CommandError, match="No span"):
        call_command("accept", "found", name="a")
    call_command("accept", "found", name="b", trust_grader=True)
    assert Dataset.objects.named("b").summary["notes"] == ["Added 1 label accepted by the grader."]

    judge(spans.samples.get(), "incorrect")
    with pytest.raises(CommandError, match="No span"):
        call_command("accept", "found", name="c", trust_grader=True)


def test_simulated_verdicts_are_named_so(spans, web, run_jobs):
    judge(spans.samples.get(), "correct", simulated=True)
    web.post("/admin/readers/accept/", {"dataset": spans.pk, "name": "better"})
    assert "accepted by simulated validators" in run_jobs().result["summary"]


def test_the_page_and_the_api_evaluate(wiki, reader, web, api, run_jobs):
    Checkpoint.objects.create(name="mine", kind="reader", folder=reader, details={"data": ["wiki"]})
    web.post("/admin/readers/evaluate/", {"reader": "mine", "dataset": wiki.pk, "keep": 3, "grader": "none"})
    assert "its scores are too high" in web.get(run_jobs().result["url"]).text

    body = {"model": "mine", "dataset": "wiki", "grader": "none", "limit": 2}
    assert api.post("/api/v1/reader-evaluations", body, format="json").status_code == 202
    assert run_jobs().result["report"]["questions"] == 2
    for key in ("model", "reranker", "grader"):
        assert api.post("/api/v1/reader-evaluations", body | {key: reader}, format="json").status_code == 400


def test_spans_need_added_paragraphs(wiki, reader, starter):
    with pytest.raises(CommandError, match="Expand it first"):
        call_command("evaluate", reader, "wiki", spans="found")
