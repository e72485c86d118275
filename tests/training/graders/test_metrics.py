import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import f1_score, roc_auc_score

from training.graders.metrics import Verdicts, compare, measure


def verdicts(labels, probabilities, questions=None):
    questions = np.arange(len(labels)) if questions is None else questions
    return Verdicts(np.array(labels), np.array(probabilities), np.zeros(len(labels), bool), questions)


@pytest.fixture
def graded():
    draw = np.random.default_rng(1)
    probabilities = draw.random(200).round(1)
    return draw.random(200) < probabilities, probabilities


def test_figures_agree_with_scikit_learn(graded):
    labels, probabilities = graded
    found = measure(verdicts(labels, probabilities))
    assert found["macro_f1"]["value"] == pytest.approx(f1_score(labels, probabilities >= 0.5, average="macro"))
    assert found["auc"]["value"] == pytest.approx(roc_auc_score(labels, probabilities))
    assert found["wrong_accepted"]["value"] == pytest.approx(np.mean(probabilities[~labels] >= 0.5))


def test_calibration_error_is_the_gap_between_confidence_and_outcome():
    assert measure(verdicts([True] * 6 + [False] * 4, [0.9] * 10))["calibration_error"]["value"] == pytest.approx(0.3)


def test_copies_of_a_questions_answer_do_not_narrow_the_interval(graded):
    once = measure(verdicts(*graded))["macro_f1"]
    tenfold = measure(verdicts(*(np.repeat(each, 10) for each in graded), np.repeat(np.arange(200), 10)))["macro_f1"]
    assert tenfold == pytest.approx(once)


def test_with_one_answer_a_question_the_paired_test_is_mcnemars():
    labels = [True] * 100
    found = compare(verdicts(labels, [1] * 94 + [0] * 6), verdicts(labels, [0] * 15 + [1] * 85))
    assert found["gain"]["value"] == pytest.approx(0.09)
    assert found["p_value"] == pytest.approx(binomtest(6, 21).pvalue, abs=0.01)
