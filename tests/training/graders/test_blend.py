import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from training.graders import blend
from training.graders.profile import STARTER_FILE, Profile


def test_without_a_prior_it_is_ordinary_logistic_regression():
    draw = np.random.default_rng(0)
    features = draw.normal(size=(300, 3))
    labels = draw.random(300) < blend.sigmoid(features @ [2, -1, 0])
    expected = LogisticRegression(alpha=2, fit_intercept=False).fit(features, labels).coef_[0]
    assert blend.fit_logistic(features, labels, np.zeros(3), penalty=2) == pytest.approx(expected, abs=0.01)


def test_held_out_odds_do_not_know_their_own_question():
    labels = np.arange(40) % 2 == 0
    answers = [row[None] * 10 for row in np.eye(40)]  # Each answer can be learned by heart, and no other way.
    fitted = blend.fit_blend(answers, labels, range(40), np.zeros(40), penalty=1)
    assert ((fitted.weights > 0) == labels).all()
    assert not fitted.held_out.any()


def test_the_band_gives_the_target_accuracy_on_new_answers():
    draw = np.random.default_rng(0)
    probabilities = draw.random(20_000)
    labels = draw.random(20_000) < probabilities
    # For calibrated, uniform probabilities, those from 0.8 up are right 90% of the time.
    assert blend.sure_from(probabilities, labels, 0.9) == pytest.approx(0.8, abs=0.02)
    assert blend.sure_from(probabilities, labels, 0.7) == 0.5
    assert blend.sure_from(np.array([0.99, 0.98]), np.array([True, True]), 0.9) == 1


def test_the_starters_weights_are_for_todays_features():
    assert Profile.read(STARTER_FILE).weights.keys() == {name for name in blend.FEATURES if "no question" not in name}
