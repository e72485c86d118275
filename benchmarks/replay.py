"""Closing the loop: SciEntsBank's training labels stand in for validators, and test macro-F1 is set against them.

Each round judges the answers that `answerlab review` would pick, or random ones, and fits the grader again. A
fine-tuning for each of hundreds of rounds would take days, so the encoder is frozen: what is fitted is a logistic
layer over its last state and the blend's features, starting from the starter's weights.
"""

import json
from pathlib import Path

import django
import numpy as np
import torch

from benchmarks.graded import read_graded
from engines.hub import fetch_model
from training.graders import blend
from training.graders.answers import Grade
from training.graders.grader import Grader
from training.graders.metrics import macro_f1
from training.graders.profile import starter_model

TESTS = ("scientsbank-unseen-answers", "scientsbank-unseen-questions")
ROUND, ROUNDS, SEEDS, PENALTY = 50, 10, 20, 3.0
STATE_SIZE = 2.0  # The typical length of a centred state, beside features of about 1 each.
COLOURS = {"doubts": "#0f766e", "random": "#b45309"}


def add_arguments(parser):
    parser.add_argument("--model", default=starter_model(), help="an NLI model on the hub")
    parser.add_argument("--pool", type=int, default=4969, help="training answers to choose from")
    parser.add_argument("--test-rows", type=int, help="of each test set (default: all)")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg")


def frozen_features(grader, rows):
    """The blend's features of each answer, and the state that the model's head reads."""
    states = []
    hook = grader.scorer.model.classifier.register_forward_pre_hook(lambda _, inputs: states.append(inputs[0]))
    blended, kept = [], []
    for row in rows:
        blended.append(grader.features([row.answer])[0][0])
        kept.append(torch.cat(states).mean(0).flatten().cpu().numpy())
        states.clear()
    hook.remove()
    return np.array(blended), np.array(kept)


def replay(pool, labels, prior, sure_from, choice, seed):
    """The weights after each round. Each seed has its own four fifths of the pool."""
    from training.review import doubt

    waiting = list(np.random.default_rng(seed).permutation(len(pool))[: len(pool) * 4 // 5])
    judged, fitted = [], [prior]
    for _ in range(ROUNDS):
        if choice == "doubts":
            chances = blend.sigmoid(pool @ fitted[-1])
            waiting.sort(key=lambda at: -doubt(Grade(chances[at], abs(chances[at] - 0.5) + 0.5 < sure_from), ""))
        judged, waiting = judged + waiting[:ROUND], waiting[ROUND:]
        fitted.append(blend.fit_logistic(pool[judged], labels[judged], prior, PENALTY))
    return fitted


def main(args):
    django.setup()
    grader = Grader.load("start", fetch_model(args.model))
    sets = {name: read_graded(args.data, name, args.test_rows) for name in TESTS}
    sets["pool"] = read_graded(args.data, "scientsbank", args.pool)
    labels = {name: np.array([row.correct for row in rows]) for name, rows in sets.items()}
    parts = {name: frozen_features(grader, rows) for name, rows in sets.items()}
    centre = parts["pool"][1].mean(0)
    scale = STATE_SIZE / np.linalg.norm(parts["pool"][1] - centre, axis=1).mean()
    features = {name: np.c_[blended, (states - centre) * scale] for name, (blended, states) in parts.items()}
    prior = np.r_[blend.vector(grader.profile.weights), np.zeros(len(centre))]
    curves = {}
    for choice in COLOURS:
        given = features["pool"], labels["pool"], prior, grader.profile.sure_from, choice
        runs = [replay(*given, seed) for seed in range(SEEDS)]
        for test in TESTS:
            scores = np.array([[macro_f1(labels[test], features[test] @ each >= 0) for each in run] for run in runs])
            curves[test, choice] = scores.mean(0)
            figures = {"macro-F1": scores.mean(0).round(3).tolist(), "deviation": scores.std(0).round(3).tolist()}
            print(json.dumps({"test": test, "choice": choice, "judgments a round": ROUND, **figures}), flush=True)
    if args.plot:
        plot(curves, args.plot)


def plot(curves, path):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3), layout="constrained")
    for axes, test in zip(figure.subplots(1, len(TESTS), sharey=True), TESTS, strict=True):
        for choice, colour in COLOURS.items():
            axes.plot(ROUND * np.arange(ROUNDS + 1), curves[test, choice], ".-", color=colour, label=choice)
        axes.set(title=test, xlabel="Simulated judgments", ylabel="Test macro-F1")
        axes.label_outer()
        axes.legend(loc="lower right")
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})
