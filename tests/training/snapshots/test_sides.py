from collections import Counter, defaultdict

import pytest

from corpus.models import Question, Sample
from tests.training.snapshots.cast import freeze, make_dataset, make_questions, rows_of, run_snapshot
from training.models import KeySide, Snapshot
from training.snapshots import storing
from training.snapshots.building import preview
from training.snapshots.deletion import erase
from training.snapshots.options import Options

pytestmark = pytest.mark.django_db


def sides_by(snapshot, field):
    sides = defaultdict(set)
    for value, side in snapshot.rows.values_list(field, "side"):
        sides[value].add(side)
    return sides


def test_the_default_is_balanced_70_20_10_with_no_passage_on_two_sides():
    make_dataset("d", make_questions(200, passages=50))
    snapshot = freeze("s", ["d"])
    assert Counter(snapshot.rows.values_list("side", "label")) == {
        (side, label): rows
        for side, rows in {"train": 140, "test": 40, "validation": 20}.items()
        for label in ("correct", "incorrect")
    }
    assert all(len(sides) == 1 for sides in sides_by(snapshot, "context").values())
    assert (snapshot.get_split_display(), snapshot.summary["overlap"]) == ("new questions", 0)


@pytest.mark.parametrize("seed", range(5))
def test_a_demo_sized_snapshot_has_both_classes_on_every_side(seed):
    questions = make_questions(80, passages=60)
    make_dataset("positives", questions[:70], ["correct"], generator="backtranslation")
    make_dataset("distractors", questions[77:], ["incorrect"], generator="distractor")
    snapshot = freeze("s", ["positives", "distractors"], seed=seed)
    assert len(set(snapshot.rows.values_list("side", "label"))) == 6


def test_the_thesis_split_shares_questions_and_says_so():
    make_dataset("d", make_questions(10), ["correct", "incorrect"] * 10)
    snapshot = freeze("s", ["d"], split="answers")
    assert (snapshot.train_count, snapshot.test_count, snapshot.validation_count) == (140, 40, 20)
    assert snapshot.summary["overlap"] == 40
    assert "new answers to known questions" in snapshot.job.result["summary"]


@pytest.mark.parametrize("later", [{"seed": 1}, {"shares": (10, 80, 10)}, {"split": "answers"}])
def test_samples_and_their_questions_keep_their_side(later):
    questions = make_questions(40)
    make_dataset("first", questions)
    before = freeze("before", ["first"])
    make_dataset("second", questions + make_questions(40, topic="other"))
    after = freeze("after", ["first", "second"], **later)
    assert all(rows_of(after)[pk].side == side for pk, side in before.rows.values_list("sample_id", "side"))
    tested = before.rows.filter(side="test").values("question")
    assert set(after.rows.filter(question__in=tested).values_list("side", flat=True)) == {"test"}


def test_retyped_text_keeps_its_side_after_the_snapshot_is_deleted():
    questions = make_questions(30)
    make_dataset("first", questions)
    first = freeze("before", ["first"])
    before = sides_by(first, "question")
    erase(first)
    retyped = Question.objects.bulk_create(
        Question(text=f" {question.text.upper()}!", references=question.references) for question in questions
    )
    make_dataset("second", retyped)
    after = sides_by(freeze("after", ["second"], seed=1), "question")
    assert after == {f" {text.upper()}!": sides for text, sides in before.items()}


def test_a_row_that_bridges_two_sides_is_dropped_and_counted():
    make_dataset("first", make_questions(20))
    rows = freeze("before", ["first"]).rows
    train, test = (Sample.objects.get(pk=rows.filter(side=side)[0].sample_id).question for side in ("train", "test"))
    bridge = Question.objects.create(passage=train.passage, text="Why?", references=test.references)
    make_dataset("bridge", [bridge], ["correct"])
    after = freeze("after", ["first", "bridge"])
    assert (after.summary["rows"], after.summary["datasets"][1]["bridging"]) == (40, 1)


def test_questions_trained_on_under_the_thesis_split_are_never_called_new():
    make_dataset("d", make_questions(10), ["correct", "incorrect"] * 10)
    freeze("before", ["d"], split="answers")
    assert "an earlier snapshot trained on these questions" in run_snapshot("after", ["d"]).error


def test_a_sources_test_split_wins_and_its_overlap_is_reported():
    questions = make_questions(50)
    make_dataset("train", questions, split="train")
    make_dataset("test", questions + make_questions(5, topic="other"), split="test")
    snapshot = freeze("s", ["train", "test"])
    assert sides_by(snapshot, "dataset") == {"train": {"train", "validation"}, "test": {"test"}}
    assert (snapshot.train_count, snapshot.validation_count, snapshot.summary["overlap"]) == (90, 10, 90)
    assert any("90 of 110 test rows share" in note for note in snapshot.summary["notes"])


def test_what_was_held_out_once_stays_out_of_training_with_what_is_generated_from_it():
    held = make_questions(10, topic="held")
    make_dataset("d", make_questions(20))
    make_dataset("held", held)
    assert sides_by(freeze("before", ["d"], test=["held"]), "dataset")["d"] == {"train", "validation"}
    make_dataset("made", held, generator="distractor")
    sides = sides_by(freeze("after", ["d", "held", "made"]), "dataset")
    assert sides["held"] == sides["made"] == {"test"}


def test_a_row_trained_on_earlier_does_not_become_a_test_row():
    make_dataset("first", make_questions(20))
    trained = freeze("before", ["first"]).rows.filter(side="train").values_list("sample_id", flat=True)
    make_dataset("second", make_questions(20, topic="other"))
    assert not rows_of(freeze("after", ["second"], test=["first"])).keys() & set(trained)


def test_a_snapshot_yields_to_one_that_recorded_its_sides_first(monkeypatch):
    make_dataset("d", make_questions(40))
    record = storing.record_sides

    def overtaken(run, sides):
        monkeypatch.setattr(storing, "record_sides", record)
        freeze("quick", ["d"], seed=1)
        return record(run, sides)

    monkeypatch.setattr(storing, "record_sides", overtaken)
    slow = freeze("slow", ["d"], seed=2)
    assert sides_by(slow, "sample_id") == sides_by(Snapshot.objects.named("quick"), "sample_id")


def test_a_preview_stores_nothing_and_gives_the_snapshots_counts():
    make_dataset("d", make_questions(33, passages=20))
    previewed = preview(["d"], Options())
    assert not KeySide.objects.exists()
    assert previewed == freeze("s", ["d"]).summary


@pytest.mark.parametrize(
    ("questions", "labels", "message"),
    [(20, ["correct"], "No sample is labelled incorrect"), (2, ["correct", "incorrect"], "too few unrelated")],
)
def test_data_that_cannot_train_a_grader_is_refused_and_nothing_is_stored(questions, labels, message):
    make_dataset("d", make_questions(questions), labels)
    assert message in run_snapshot("s", ["d"]).error
    assert not Snapshot.objects.exists()
    assert not KeySide.objects.exists()
