import pytest
from django.core.management import CommandError, call_command

from corpus import loading, storing
from corpus.models import Dataset, Passage, Question, Sample
from engines.errors import InputError
from jobs import lifecycle
from tests.corpus.sources import CONTEXT, PAWS, RACE, SAMPLES, SQUAD


def stored():
    return [model.objects.count() for model in (Dataset, Passage, Question, Sample)]


def test_squad(load, save):
    dataset = load(save(SQUAD, "dev.json"))
    assert (dataset.size, dataset.credit) == ("2 passages, 2 questions", "Written for these tests.")
    near, far = dataset.questions.order_by("pk")
    assert (near.source_id, near.passage.title, near.context) == ("t1", "Tides", CONTEXT)
    assert near.references == [{"text": "Moon", "offset": 60}, {"text": "the Moon", "offset": 56}]
    assert far.references == []


def test_a_wrong_offset_is_repaired_and_an_absent_answer_refused(load, attempt, save):
    dataset = load(save(SQUAD.replace("60", "58")))
    assert dataset.questions.earliest("pk").references[0] == {"text": "Moon", "offset": 60}
    assert dataset.summary["repaired"][0]["places"] == ["article 1, paragraph 1, question 1"]
    error = attempt(save(SQUAD.replace('"Moon"', '"Sun"'))).error
    assert error.startswith("Article 1, paragraph 1, question 1: its answer is said to start at 60")


def test_races_wrong_options_are_incorrect_samples(load, save):
    dataset = load(save(RACE, "race.jsonl"))
    (sample,) = dataset.samples.all()
    assert (sample.candidate, sample.label, sample.question.reference_texts) == ("once", "incorrect", ["twice"])
    assert [entry["reason"] for entry in dataset.summary["skipped"]] == ["blank option", "repeated option"]


def test_a_paraphrase_pair_has_no_question_or_context(load, save):
    sample = load(save(PAWS)).samples.earliest("pk")
    assert (sample.question.text, sample.question.passage, sample.reference_words) == ("", None, 4)
    assert (sample.question.reference_texts, sample.candidate, sample.label) == (
        ["Ann met Bo ."],
        "Bo met Ann .",
        "correct",
    )


def test_a_table_shares_questions_and_keeps_other_columns(load, save):
    dataset = load(save(SAMPLES), split="train")
    assert dataset.size == "1 passage, 2 questions, 3 samples (1 correct, 1 incorrect)"
    assert list(dataset.samples.order_by("pk").values_list("extra", "split")) == [
        ({"Student": "Ada"}, "validation"),
        ({"Student": "Ben"}, "test"),
        ({"Student": "Cy"}, "train"),
    ]


def test_only_a_released_files_name_gives_its_split(load, save):
    assert {sample.split for sample in load(save(PAWS, "test.tsv")).samples.all()} == {"test"}
    assert load(save("reference,candidate\na,b", "biology test.csv")).samples.get().split == ""


def test_passages_alone_are_shared_between_datasets(load, save):
    path = save('{"title": "A", "text": "One.", "links": ["B"]}\n' * 2 + '{"title": "B", "text": "Two."}')
    first, second = load(path), load(path)
    assert first.size == second.size == "2 passages"
    assert list(Passage.objects.order_by("pk").values_list("links", flat=True)) == [["B"], []]


def test_an_unknown_candidate_column_is_not_taken_for_a_question_set(attempt, load, save):
    path = save("question,reference,Antwort\nq,a,b\n")
    assert "no column for the candidate" in attempt(path).error
    assert load(path, candidate="-").questions.get().extra == {"Antwort": "b"}


def test_a_bad_row_stores_nothing_unless_it_may_be_skipped(attempt, save):
    path = save(SAMPLES + "\nDi,,,Why?,Because,So,perhaps,\n")
    assert attempt(path).error.startswith('Row 6: the label "perhaps"')
    assert stored() == [0, 0, 0, 0]
    summary = attempt(path, skip_bad_rows=True).result["summary"]
    assert "Skipped 1 × empty row (row 5)" in summary
    assert 'Skipped 1 × bad row (row 6: the label "perhaps"' in summary


@pytest.fixture
def midway(monkeypatch):
    """Do something once, when the passages and questions are stored and the samples are not."""

    def arrange(act):
        def interrupted(run, *args):
            monkeypatch.undo()
            act(run)
            storing._store_samples(run, *args)

        monkeypatch.setattr(storing, "_store_samples", interrupted)

    return arrange


def test_a_cancelled_load_leaves_nothing(attempt, save, midway):
    midway(lambda run: lifecycle.cancel(run.job))
    assert attempt(save(SAMPLES)).status == "cancelled"
    assert stored() == [0, 0, 0, 0]


def test_a_crashed_load_stays_hidden_and_is_stored_once_on_retry(attempt, save, midway, run_jobs):
    midway(lambda run: 1 / 0)
    job = attempt(save(SAMPLES))
    assert not Dataset.objects.published()
    lifecycle.retry(job)
    assert run_jobs().status == "done"
    assert stored() == [1, 1, 2, 3]


def test_a_name_is_used_once(load, save):
    load(save(PAWS), "pairs")
    with pytest.raises(InputError, match="exists already"):
        loading.start_load(save(PAWS), " pairs ")


def test_the_commands(db, save, tmp_path, capsys):
    path = save("Lösung,Antwort,Punkte\na|b,c,3\n")
    columns = ["--reference-column=Lösung", "--candidate-column=Antwort", "--label-column=Punkte"]
    call_command("load", path, "--name=quiz", *columns, "--separator=|", "--pass-mark=3")
    call_command("export", "quiz", "--output", tmp_path / "out.jsonl")
    assert (
        '"reference": "[\\"a\\", \\"b\\"]", "candidate": "c", "label": "correct"'
        in (tmp_path / "out.jsonl").read_text()
    )
    call_command("datasets", "--delete=quiz")
    assert capsys.readouterr().out.endswith("Deleted quiz.\n")
    assert path.exists()
    with pytest.raises(CommandError, match="There is no file"):
        call_command("load", tmp_path / "absent.csv", "--name=quiz")
