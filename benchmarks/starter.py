"""Fit the starter grader's weights on training files (--fit), or score it on test files."""

import json
from collections import Counter

import numpy as np

from benchmarks.graded import read_graded
from engines.hub import fetch_model
from engines.lexical import contains, overlap, recall
from engines.scoring import PairScorer
from training.graders import blend
from training.graders.grader import Grader
from training.graders.metrics import macro_f1
from training.graders.profile import STARTER, STARTER_FILE, Profile, starter_model

# The rows drawn from each training set, and the set's share of the fit.
FITTED = {
    "scientsbank": (1100, 1.0),
    "evouna": (800, 1.0),
    "beetle": (450, 0.5),
    "saf": (100, 0.2),
    "paws": (150, 0.15),
    "mrpc": (150, 0.15),
}
TESTED = {"scientsbank-unseen-answers": None, "scientsbank-unseen-questions": None, "evouna-held-out": 1000}
PENALTY = 8.0
# Above the 85% that is promised, as a margin for subjects that the fit has not seen.
TARGET = 0.88


def add_arguments(parser):
    parser.add_argument("--fit", action="store_true", help="rewrite training/graders/starter.json")


def main(args):
    scorer = PairScorer(fetch_model(starter_model()))
    if args.fit:
        grader = Grader(STARTER, scorer, Profile({}, 0.5))
        rows = fitting_rows(args.data, grader)
        fit(rows, grader.features([answer for _, answer, _ in rows])).write(STARTER_FILE)
        return
    for name, limit in TESTED.items():
        print(json.dumps({"test": name, **score(scorer, read_graded(args.data, name, limit))}), flush=True)


def fitting_rows(data, grader):
    rows = [row for name, (limit, _) in FITTED.items() for row in read_graded(data, name, limit)]
    return [(row.dataset, row.answer, row.correct) for row in rows if not grader.rule(row.answer)]


def fit(rows, features):
    sources, answers, labels = zip(*rows, strict=True)
    sources, labels = np.array(sources), np.array(labels)
    # Both labels of a set count alike: how many answers are correct differs from one user to the next.
    sizes = Counter(zip(sources, labels, strict=True))
    counts = np.array([FITTED[source][1] / sizes[source, label] for source, label in zip(sources, labels, strict=True)])
    # Only paraphrase pairs lack a question here, and their quirks should not become the starter's.
    kept = np.array(["no question" not in name for name in blend.FEATURES])
    questions = [answer.question or answer.candidate for answer in answers]
    prior = blend.vector({"model": 1, "recall": 1, "constant": -0.5})
    fitted = blend.fit_blend(
        [each * kept for each in features], labels, questions, prior, PENALTY, counts / counts.mean()
    )
    probabilities = blend.sigmoid(fitted.held_out)
    # The band has to hold on the hardest set, pupils' own words.
    hardest = sources == "scientsbank"
    sure_from = round(blend.sure_from(probabilities[hardest], labels[hardest], TARGET), 3)
    for name in FITTED:
        own, sure = sources == name, np.maximum(probabilities, 1 - probabilities) >= sure_from
        print(json.dumps({"cross-validated": name, **figures(labels[own], probabilities[own] >= 0.5, sure[own])}))
    return Profile(blend.named(fitted.weights), sure_from)


def figures(labels, verdicts, sure):
    return {
        "rows": len(labels),
        "macro-F1": round(macro_f1(labels, verdicts), 3),
        "sure": round(sure.mean(), 3),
        "right when sure": round((labels == verdicts)[sure].mean(), 3),
    }


def score(scorer, rows):
    """The baselines get the threshold that is best on these very rows, which can only flatter them."""
    answers, labels = [row.answer for row in rows], np.array([row.correct for row in rows])
    grader = Grader(STARTER, scorer, Profile.read(STARTER_FILE))
    features = grader.features(answers)
    grades = [grader.rule(each) or grade for each, grade in zip(answers, grader.weigh(answers, features), strict=True)]
    baselines = {"NLI": [each[:, blend.FEATURES.index("model")].max() for each in features]}
    for name, measure in {"F1": overlap, "recall": recall, "contains": lambda a, b: contains(b, a)}.items():
        baselines[f"word {name}"] = [max(measure(text, each.candidate) for text in each.references) for each in answers]
    return {
        **figures(
            labels, np.array([grade.correct for grade in grades]), np.array([not grade.unsure for grade in grades])
        ),
        "NLI at 0.5": round(macro_f1(labels, np.array(baselines["NLI"]) >= 0), 3),
        **{
            f"{name} at its best": round(max(macro_f1(labels, np.array(values) >= cut) for cut in set(values)), 3)
            for name, values in baselines.items()
        },
    }
