import pytest

from engines.sentences import sentences
from generation.evidence import confidences, weigh
from generation.funnel import Funnel
from generation.interface import Generator, Proposal, Task
from generation.screening import Screening, flaw
from generation.wording import styled_like
from tests.generation.stand_ins import WordScorer, screened, toolbox

TASK = Task("What happened?", "the big mill in Leeds started to grind 40 sacks", other_references=("a mill opened",))
GOOD = "the large mill in Leeds began to grind 40 sacks"


def offering(label, *texts):
    class Offering(Generator):
        def propose(self, tasks, round_number):
            return [[Proposal(text, "offered") for text in texts]]

    Offering.label = label
    return Offering


@pytest.mark.parametrize(
    ("candidate", "label", "step"),
    [
        (GOOD, "correct", ""),
        ("The BIG mill, in Leeds, started to grind 40 sacks!", "correct", "copy"),
        ("A mill opened.", "incorrect", "reference"),
        ("at last a mill opened there", "incorrect", "reference"),
        ("the large mill in Leeds started to grind 40 sacks", "correct", "slight"),
        (GOOD.replace("Leeds", "Leads"), "correct", "facts"),
        (GOOD.replace("40", "14"), "correct", "facts"),
        (GOOD.replace("began", "never began"), "correct", "facts"),
        ("...", "incorrect", "degenerate"),
        ("the mill the mill the mill the mill", "incorrect", "degenerate"),
        ("the mill in L\ufffdds", "incorrect", "degenerate"),
    ],
)
def test_text_checks(candidate, label, step):
    assert flaw(TASK, candidate, label) == step


def test_every_candidate_is_accounted_for():
    drifted = GOOD.replace("mill", "barn")
    offered = offering("correct", TASK.reference, "", drifted, drifted.title(), GOOD, f"{GOOD} now")
    kept, dropped = screened(offered, TASK)
    assert kept == [(GOOD, "offered")]
    assert dropped == {"copy": 1, "degenerate": 1, "duplicate": 1, "score": 1, "spare": 1}


def test_a_correct_sample_may_neither_add_nor_omit():
    assert screened(offering("correct", f"{GOOD} of rye", GOOD.replace("to grind ", "")), TASK) == ([], {"score": 2})


def test_a_paraphrase_or_a_part_is_no_distractor():
    kept, _ = screened(offering("incorrect", GOOD, "the big mill in Leeds", "the barn burned"), TASK, per_question=3)
    assert kept == [("the barn burned", "offered")]


def test_the_thesis_setting_drops_exact_copies_only():
    offered = offering("correct", TASK.reference, TASK.reference.upper(), "the barn burned")
    kept, dropped = screened(offered, TASK, per_question=3, full=False)
    assert ([text for text, _ in kept], dropped) == ([TASK.reference.upper(), "the barn burned"], {"copy": 1})


def test_the_model_reads_both_directions_with_the_question():
    scorer = WordScorer()
    assert confidences(scorer, [("Why?", "big waves", "large waves", "correct")]) == [0.998]
    assert scorer.read == [("Why? large waves", "Why? big waves"), ("Why? big waves", "Why? large waves")]


def test_a_candidate_that_has_failed_is_spared_the_second_direction():
    scorer = WordScorer()
    weigh(scorer, [("Why?", "big waves", "strong wind")], passes=lambda seen: seen.confidence("correct") > 0.9)
    assert len(scorer.read) == 1


def test_a_text_too_long_for_the_model_is_dropped_and_never_cut():
    long = Task("Why?", " ".join(map(str, range(150))))
    assert screened(offering("incorrect", " ".join(map(str, range(1, 151)))), long) == ([], {"long": 1})


def test_a_long_answer_is_scored_by_the_sentences_that_changed():
    said = [f"Mill {number} ground the big sacks of wheat." for number in range(40)]
    changed = [*said[:-1], said[-1].replace("wheat", "rye")]
    (seen,) = weigh(WordScorer(), [("Why?", " ".join(said), " ".join(changed))])
    assert seen.contradicts > 0.9


def test_sentences_do_not_end_at_abbreviations():
    assert sentences("Dr. Lee met J. Smith. They left!\nno more") == ["Dr. Lee met J. Smith.", "They left!", "no more"]


@pytest.mark.parametrize(
    ("reference", "raw", "styled"),
    [("the mill", "The barn.", "the barn"), ("The mill.", "a barn", "A barn."), ("in Leeds", "Leeds is", "Leeds is")],
)
def test_case_and_final_stop_follow_the_reference(reference, raw, styled):
    assert styled_like(reference, raw) == styled


def test_a_name_from_the_question_keeps_its_capital():
    assert styled_like("he left", "Ada went away", "What did Ada do?") == "Ada went away"


def test_the_funnels_of_shards_add_up():
    shard, whole = Funnel(questions=2, answered=1), Funnel()
    shard.methods["offered"] += 1
    shard.drop("copy", TASK, Proposal("x", "offered"))
    whole.add(shard.as_dict())
    whole.add(shard.as_dict())
    total = whole.as_dict()
    assert (total["questions"], total["proposed"], total["kept"], total["steps"][0]["dropped"]) == (4, 4, 2, 2)


class Settles(Generator):
    """Wants a contradiction that the scorer never reports, and would do with any wrong answer."""

    label, threshold = "incorrect", 0.6

    def propose(self, tasks, round_number):
        return [[Proposal("the mill burnt oats", "first"), Proposal("the mill burnt rye", "second")]]

    def strength(self, evidence):
        return 0.1

    def will_do(self, evidence):
        return evidence.covers < 0.01


@pytest.mark.parametrize(("threshold", "methods", "dropped"), [(0.6, ["first"], 1), (0.7, [], 2)])
def test_a_second_best_is_kept_unless_the_user_raised_the_threshold(threshold, methods, dropped):
    screening = Screening(Settles(toolbox(), "", {}), 1, threshold)
    (kept,) = screening.run([Task("What happened?", "the mill ground wheat")])
    assert [one.proposal.method for one in kept] == methods
    assert dict(screening.funnel.dropped) == {"score": dropped}
