import pytest

from annotation.models import Judgment, Ruling
from corpus.models import Dataset, Question, Sample
from tests.training.snapshots.cast import freeze, judge, make_dataset, make_questions, rows_of


@pytest.fixture
def distractors(db):
    questions = make_questions(20)
    make_dataset("base", questions)
    return make_dataset("made", questions, ["incorrect"], generator="distractor")


def frozen(**options):
    return rows_of(freeze("s", ["base", "made"], pruning="all", **options))


def test_a_distractor_judged_correct_becomes_a_positive(distractors):
    judge({distractors[0]: ["correct"]})
    rows = frozen()
    judged, unjudged = rows[distractors[0].pk], rows[distractors[1].pk]
    assert (judged.label, judged.claimed_label, judged.label_source) == ("correct", "incorrect", "consensus")
    assert (judged.human, judged.random, judged.simulated) == (True, True, False)
    assert (unjudged.label, unjudged.label_source, unjudged.human) == ("incorrect", "generated", False)


def test_ties_doubts_and_unfinished_items_stay_out(distractors):
    judge({distractors[0]: ["correct", "incorrect"], distractors[1]: ["doubtful"]})
    judge({distractors[2]: ["correct"]}, needed=2)
    snapshot = freeze("s", ["base", "made"])
    assert not rows_of(snapshot).keys() & {sample.pk for sample in distractors[:3]}
    assert snapshot.summary["datasets"][1]["unresolved"] == 3


def test_a_ruling_settles_a_tie(distractors, researcher):
    study = judge({distractors[0]: ["correct", "incorrect"]})
    Ruling.objects.create(sample=distractors[0], study=study, researcher=researcher, verdict="correct")
    row = frozen()[distractors[0].pk]
    assert (row.label, row.label_source, row.human) == ("correct", "ruling", True)


def test_a_persons_latest_verdict_counts_once_across_studies(distractors):
    judge({distractors[0]: ["incorrect"]}, study="first")
    judge({distractors[0]: ["correct"]}, study="second")
    assert frozen()[distractors[0].pk].label == "correct"


def test_an_excluded_validator_is_not_heard(distractors):
    judge({distractors[0]: ["correct"]})
    Judgment.objects.update(standing="excluded")
    assert frozen()[distractors[0].pk].label == "incorrect"


def test_a_picked_sample_is_not_a_random_one(distractors):
    judge({distractors[0]: ["correct"]}, picked=True)
    row = frozen()[distractors[0].pk]
    assert (row.human, row.random) == (True, False)


def test_simulated_verdicts_are_marked_and_never_overrule_people(distractors):
    imported = Sample.objects.filter(dataset__name="base", label="incorrect").first()
    judge({distractors[1]: ["incorrect"]}, study="real")
    judge({sample: ["correct", "correct"] for sample in (*distractors[:2], imported)}, simulated=True)
    snapshot = freeze("s", ["base", "made"], pruning="all")
    rows = [rows_of(snapshot)[sample.pk] for sample in (*distractors[:2], imported)]
    assert [(row.label, row.human, row.simulated) for row in rows] == [
        ("correct", False, True),
        ("incorrect", True, False),
        ("incorrect", True, False),
    ]
    assert "simulated" in snapshot.job.result["summary"]


def test_an_unlabelled_sample_enters_only_with_a_verdict(distractors):
    answers = make_dataset("answers", make_questions(2, topic="other"), [""])
    judge({answers[0]: ["correct"]})
    rows = rows_of(freeze("s", ["base", "answers"]))
    assert rows[answers[0].pk].label == "correct"
    assert answers[1].pk not in rows


def test_a_copy_of_a_judged_sample_does_not_bring_its_claim_back(distractors):
    (copy,) = make_dataset("again", [distractors[0].question], ["incorrect"], generator="distractor")
    Sample.objects.filter(pk=copy.pk).update(candidate=distractors[0].candidate)
    judge({distractors[0]: ["correct"]})
    assert copy.pk not in rows_of(freeze("s", ["base", "made", "again"]))


def test_rows_outlive_their_dataset(distractors):
    snapshot = freeze("s", ["base", "made"])
    Dataset.objects.all().delete()
    row = rows_of(snapshot)[distractors[3].pk]
    assert (row.context, row.question, row.references, row.candidate, row.dataset, row.generator) == (
        "Passage 3 on the topic.",
        "What is topic 3?",
        ["the long reference answer on topic 3"],
        "made 3 0",
        "made",
        "distractor",
    )


def test_a_sample_with_no_reference_stays_out(distractors):
    Question.objects.filter(pk=distractors[0].question_id).update(references=[])
    assert distractors[0].pk not in frozen()
