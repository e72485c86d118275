import json

import pytest
from django.core.management import CommandError, call_command

from corpus.models import Dataset
from engines.errors import InputError
from generation.expansion import runs
from generation.expansion.options import RERANKED_ON_CPU, Options
from jobs import lifecycle
from tests.generation.expansion.cast import finish, load
from tests.tiny_models import tiny_nli


@pytest.fixture
def wiki(db, tmp_path):
    return load(tmp_path)


def expand(dataset="wiki", name="padded", **options):
    finish(runs.start_expansion, dataset, name, Options(**{"retriever": "links", **options}))
    return Dataset.objects.named(name)


def contexts(dataset):
    return [question.context for question in dataset.questions.order_by("pk")]


def test_the_command_makes_a_dataset_that_exports_as_squad(wiki, tmp_path, capsys):
    reranker = tiny_nli(tmp_path / "reranker", labels=["relevance"])
    call_command("expand", "wiki", name="padded", model=reranker, paragraphs=5)
    call_command("export", "padded", output=tmp_path / "out.json")

    assert "unanswerable: 1 question" in capsys.readouterr().out
    paragraphs = [
        p for article in json.loads((tmp_path / "out.json").read_text())["data"] for p in article["paragraphs"]
    ]
    answers = [(p["context"], answer) for p in paragraphs for entry in p["qas"] for answer in entry["answers"]]
    assert len(answers) == 6  # Five of the originals, and France once more.
    assert all(context[answer["answer_start"] :].startswith(answer["text"]) for context, answer in answers)


def test_four_paragraphs_are_added_and_never_the_original(wiki):
    question = expand().questions.get(text="In what country is Normandy?")

    assert len(set(question.context.split("\n\n"))) == 5
    assert question.context.count(question.original.context) == 1


def test_the_original_is_known_under_another_title_and_spacing(wiki, tmp_path):
    copy = "The Normans gave their name  to Normandy,\na region in France. More follows."
    load(tmp_path, "other", [{"title": "Copy", "context": copy}, {"title": "New", "context": "Normandy is green."}])

    question = expand(corpus="other").questions.get(text="In what country is Normandy?")
    assert question.extra["added_titles"] == ["New"]


def test_the_seed_decides_the_order(wiki):
    assert contexts(expand()) == contexts(expand(name="again")) != contexts(expand(name="other", seed=1))


def test_questions_without_a_context_get_one_and_their_gold_passages_are_counted(wiki, tmp_path):
    rows = [
        {"question": "Where did the leader of the Normans rule?", "answer": "Rouen", "gold_titles": ["Rollo"]},
        {"question": "Is cider sweet?", "answer": "yes", "gold_titles": ["Sugar"]},
    ]
    load(tmp_path, "open", rows)
    padded = expand("open", corpus="wiki")

    assert [question.reference_texts for question in padded.questions.all()] == [["Rouen"]]
    assert "All gold passages were found for 1 of 2 questions (50%)." in padded.summary["notes"]


def test_a_failed_run_publishes_nothing_and_resumes_without_doubles(db, tmp_path, monkeypatch, run_jobs):
    load(
        tmp_path, rows=[{"context": f"Room {n} is red.", "question": f"Room {n}?", "answer": "red"} for n in range(150)]
    )
    store = runs._store
    with monkeypatch.context() as patch:
        patch.setattr(runs, "_store", lambda dataset, rows: store(dataset, rows) if len(rows) == 100 else 1 / 0)
        job = runs.start_expansion("wiki", "padded", Options(retriever="bm25"))
        run_jobs()
    assert not Dataset.objects.published().filter(name="padded").exists()

    lifecycle.retry(job)
    run_jobs()
    originals = list(Dataset.objects.named("padded").questions.values_list("original", flat=True))
    assert len(originals) == len(set(originals)) == 150


def test_the_page_and_the_api_start_it(wiki, web, api, run_jobs):
    form = {"dataset": wiki.pk, "name": "a", "paragraphs": 1, "retriever": "bm25", "seed": 1, "limit": 2}
    assert web.post("/admin/expand/", form).status_code == 302
    body = {"dataset": "wiki", "name": "b", "retriever": "links"}
    assert api.post("/api/v1/expansions", body, format="json").status_code == 202
    run_jobs()

    assert [Dataset.objects.named(name).question_count for name in "ab"] == [2, 5]


def test_the_web_takes_no_folder_as_a_model(wiki, web, api, tmp_path):
    form = {"dataset": wiki.pk, "name": "a", "paragraphs": 1, "retriever": "auto", "seed": 1, "model": str(tmp_path)}
    assert "neither a model trained here" in web.post("/admin/expand/", form).text
    assert api.post("/api/v1/expansions", form | {"dataset": "wiki"}, format="json").status_code == 400


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"limit": 0}, "at least 1"), ({"paragraphs": 99}, "from 1 to 20"), ({"corpus": "nope"}, "no dataset named")],
)
def test_bad_options_are_named(wiki, options, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("expand", "wiki", name="padded", **options)


def test_an_expanded_dataset_is_not_expanded_again(wiki):
    with pytest.raises(InputError, match="expanded already"):
        expand(expand().name, name="twice")


def test_a_large_run_on_a_cpu_does_without_the_model_unless_one_is_named(monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    assert Options().retriever_for(RERANKED_ON_CPU) == "model"
    assert Options().retriever_for(RERANKED_ON_CPU + 1) == "links"
    assert Options(model="mine").retriever_for(RERANKED_ON_CPU + 1) == "model"
