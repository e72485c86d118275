import pytest

from corpus.models import Sample
from tests.training.snapshots.cast import OPPOSITE, freeze, judge, make_dataset, make_questions, rows_of
from training.snapshots.building import preview
from training.snapshots.options import THESIS

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("size", "label", "generator", "wrong", "left"),
    [(5839, "incorrect", "distractor", 6 + 5 + 7, 5606), (5189, "correct", "paws-paraphrase", 10 + 7 + 5, 4982)],
)
def test_the_thesis_rule_leaves_the_thesis_counts(size, label, generator, wrong, left):
    samples = make_dataset(
        "made", make_questions(1) * size, [label], generator, each=lambda n: {"reference_words": 10 + n % 20}
    )
    judge({sample: [OPPOSITE[label] if n < wrong else label] for n, sample in enumerate(samples[:500])})
    assert preview(["made"], THESIS)["rows"] == left


@pytest.fixture
def batch():
    """200 positives, of which the 20 with the lowest scores are wrong, and imported rows with low scores too."""
    questions = make_questions(200)
    make_dataset("base", questions, ["incorrect"], score=0.0, reference_words=30)
    return make_dataset(
        "made", questions, ["correct"], "paws-paraphrase", each=lambda n: {"score": n / 200}, reference_words=30
    )


def judge_half(batch, **fields):
    judge({sample: ["incorrect" if sample.score < 0.1 else "correct"] for sample in batch[::2]}, **fields)


def test_the_default_drops_the_worst_ranked_unjudged_samples(batch):
    judge_half(batch)
    snapshot = freeze("s", ["base", "made"])
    rows = rows_of(snapshot)
    dropped = [n for n, sample in enumerate(batch) if sample.pk not in rows]
    assert len(dropped) >= 5
    assert all(n % 2 and n < 24 for n in dropped)
    rules = snapshot.summary["pruning"][0]["rules"]
    assert rules["all"]["remaining_error"]["value"] == pytest.approx(0.1)
    assert rules["screening"]["remaining_error"]["value"] < 0.03


@pytest.mark.parametrize("rule", ["screening", "thesis", "none"])
def test_imported_judged_and_test_rows_are_never_pruned(batch, rule):
    judge_half(batch)
    whole = rows_of(freeze("whole", ["base", "made"], pruning="all"))
    pruned = whole.keys() - rows_of(freeze("pruned", ["base", "made"], pruning=rule)).keys()
    assert pruned
    assert all(whole[pk].label_source == "generated" and whole[pk].side != "test" for pk in pruned)


@pytest.mark.parametrize("rule", ["screening", "thesis", "none"])
def test_nothing_is_pruned_without_judgments(batch, rule):
    assert freeze("s", ["base", "made"], pruning=rule).summary["rows"] == Sample.objects.count()


def test_samples_picked_for_being_suspect_do_not_set_the_cutoff(batch):
    judge_half(batch, picked=True)
    assert freeze("s", ["base", "made"]).summary["rows"] == Sample.objects.count()


def test_simulated_judgments_set_no_cutoff_once_people_have_judged(batch):
    judge_half(batch, simulated=True)
    assert freeze("before", ["base", "made"]).summary["pruning"][0]["simulated"]
    judge({sample: ["correct"] for sample in batch[101::2]}, study="real")
    (pruning,) = freeze("after", ["base", "made"]).summary["pruning"]
    assert (pruning["simulated"], pruning["judged"], pruning["rules"]["screening"]["dropped"]) == (False, 50, 0)
