"""What is fitted after training, on rows that the model has not learned from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from training.graders import blend
from training.graders.answers import Labelled, drawn
from training.graders.fitting import OnStep
from training.graders.grader import Grader
from training.graders.meanings import Embed
from training.graders.precedents import IGNORED, Precedents, question_key, well_judged
from training.graders.profile import STARTER_FILE, Profile

FITTED_ROWS = 3000
CALIBRATION_ROWS, CALIBRATION_ROWS_A_LABEL = 50, 10
BAND_ROWS = 100
PENALTY, DATASET_PENALTY = 3.0, 10.0
BLEND_PENALTY = 20.0  # Chosen on training rows of public sets that the model had not read.


def settle(
    grader: Grader, train: Sequence[Labelled], validation: Sequence[Labelled], target: float, on_done: OnStep
) -> tuple[Profile, Precedents]:
    """Fit the blend on the validation rows, then calibrate on those that people drew at random.

    A few rows leave the blend where it begins: halfway between the starter's and the model alone.
    """
    starter = Profile.read(STARTER_FILE)
    weights = (blend.vector(starter.weights) + blend.vector(blend.MODEL_ALONE)) / 2
    open_rows = [row for row in validation if not grader.rule(row.answer)]
    fair = drawn([row for row in open_rows if row.human and row.random], FITTED_ROWS)
    rows = fair + drawn([row for row in open_rows if not (row.human and row.random)], FITTED_ROWS // 3)
    profile = replace(grader.profile, weights=blend.named(weights), sure_from=starter.sure_from, calibrated=False)
    if not rows:
        return profile, Precedents()
    labels = np.array([row.correct for row in rows])
    features = grader.features([row.answer for row in rows], lambda done: on_done(done, len(rows)))
    fitted = blend.fit_blend(features, labels, [row.group for row in rows], weights, BLEND_PENALTY)
    odds, labels = fitted.held_out[: len(fair)], labels[: len(fair)]
    if not _enough(labels):
        return replace(profile, weights=blend.named(fitted.weights)), Precedents()
    # Platt's scaling, folded into the weights.
    slope, shift = blend.fit_logistic(np.c_[odds, np.ones(len(fair))], labels, np.array([1.0, 0.0]), PENALTY)
    odds = slope * odds + shift
    profile = replace(
        profile,
        weights=blend.named(slope * fitted.weights + blend.vector({"constant": shift})),
        sure_from=band(fair, blend.sigmoid(odds), target),
        calibrated=True,
    )

    def embed(texts: Sequence[str]) -> np.ndarray:
        return grader.vectors(texts, lambda done: on_done(done, len(texts)))

    return profile, trusted_precedents(train, fair, odds, embed) if profile.question else Precedents()


def band(rows: Sequence[Labelled], probabilities: np.ndarray, target: float) -> float:
    """It has to hold on each dataset. Over the whole mix, easy ones would hide the mistakes on a hard one."""
    labels, datasets = np.array([row.correct for row in rows]), np.array([row.dataset for row in rows])
    parts = [own for name in set(datasets) if (own := datasets == name).sum() >= BAND_ROWS]
    return round(max(blend.sure_from(probabilities[own], labels[own], target) for own in [slice(None), *parts]), 3)


def trusted_precedents(
    train: Sequence[Labelled], validation: Sequence[Labelled], odds: np.ndarray, embed: Embed
) -> Precedents:
    """Precedents count only as far as they helped on new answers to their questions. Without such rows, none do."""
    questions = well_judged(train)
    known = [at for at, row in enumerate(validation) if question_key(row.answer) in questions]
    labels = np.array([validation[at].correct for at in known], dtype=bool)
    if not _enough(labels) or len({row.correct for own in questions.values() for row in own}) < 2:
        return Precedents()
    precedents = Precedents.learn(questions, embed)
    signals = precedents.signals([validation[at].answer for at in known], odds[known], embed)
    overall = blend.fit_logistic(signals, labels, np.array(IGNORED), PENALTY)
    # The terms tell most about essays, and the meaning about single sentences, so each dataset has its own trust.
    home = {key: rows[0].dataset for key, rows in questions.items()}
    datasets, trust = np.array([home[question_key(validation[at].answer)] for at in known]), {}
    for name in set(home.values()):
        trust[name] = blend.fit_logistic(signals[datasets == name], labels[datasets == name], overall, DATASET_PENALTY)
    return replace(precedents, trust={key: trust[name] for key, name in home.items()})


def _enough(labels: np.ndarray) -> bool:
    return len(labels) >= CALIBRATION_ROWS and min(labels.sum(), (~labels).sum()) >= CALIBRATION_ROWS_A_LABEL
