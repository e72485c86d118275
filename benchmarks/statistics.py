"""How good the statistics are: the intervals' coverage in a seeded simulation, and results on public tables."""

import csv
import itertools
import json
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import numpy as np

from annotation.statistics.coefficients import coefficients, cohen_kappa
from annotation.statistics.consensus import METHODS, consensus
from annotation.statistics.estimates import grouped_proportion, more_needed
from annotation.statistics.lengths import length_threshold
from benchmarks.harness import report
from tests.server import Site

SHARED = (50, 100, 200, 500)  # samples that both validators judge; the thesis has 100
GOOD = (0.5, 0.9, 0.95)  # the share of samples that are truly good
SLIPS = (0.01, 0.03, 0.1)  # how often a validator errs
ANSWERS = (1, 4)  # samples of one question
JUDGED = (100, 200, 500, 1000)  # samples behind an error rate; the thesis has 500
ERRORS = (0.014, 0.04, 0.1)
TOGETHER = 0.7  # how often a sample copies its question's fate


def add_arguments(parser):
    parser.add_argument("--studies", type=int, default=200, help="simulated studies in each cell of the grid")
    parser.add_argument("--seed", type=int, default=1)


def main(args):
    random = np.random.default_rng(args.seed)
    cells = defaultdict(dict)
    for cell in itertools.product(SHARED, GOOD, SLIPS, ANSWERS):
        for name, share in agreement_coverage(random, args.studies, *cell).items():
            cells[name][cell] = share
    for cell in itertools.product(JUDGED, ERRORS, ANSWERS):
        cells["error_rate"][cell] = error_coverage(random, args.studies, *cell)
    for name, shares in cells.items():
        worst = min(shares, key=shares.get)
        report(f"coverage-{name}", fmean(shares.values()), None, "share", least=shares[worst], in_cell=worst)
    for answers in ANSWERS:
        report(f"threshold-false-alarms-{answers}", detections(random, args.studies, answers, None), None, "share")
    report("threshold-found", detections(random, args.studies, 1, 25), None, "share")
    for name, ratios in widths_reached(random, args.studies // 4).items():
        report(f"width-reached-{name}", median(ratios), None, "of the width asked for")
    if args.data:
        published(args.data / "agreement")
        crowd(args.data / "agreement")


def grouped(random, chance, size, answers):
    """Draw `size` events, of which those of one question mostly go together."""
    questions = np.arange(size) // answers
    of_question = (random.random(questions[-1] + 1) < chance)[questions]
    return np.where(random.random(size) < TOGETHER, of_question, random.random(size) < chance), questions


def true_values(good, slip):
    observed = slip**2 + (1 - slip) ** 2
    said_good = good * (1 - slip) + (1 - good) * slip
    differ = 2 * said_good * (1 - said_good)
    kappa = 1 - (1 - observed) / differ  # Two equal validators: both kappas and alpha have this value.
    return {
        "observed": observed,
        **dict.fromkeys(("cohen_kappa", "fleiss_kappa", "krippendorff_alpha"), kappa),
        "gwet_ac1": (observed - differ) / (1 - differ),
        "rare_label": 1 - (1 - observed) / 2 / (1 - said_good),
    }


def agreement_coverage(random, studies, size, good, slip, answers):
    truth, hits = true_values(good, slip), defaultdict(list)
    for _ in range(studies):
        is_good, questions = grouped(random, good, size, answers)
        first, second = (is_good ^ grouped(random, slip, size, answers)[0] for _ in range(2))
        used, codes = np.unique([first, second], return_inverse=True)
        estimates, by_label = coefficients(np.eye(len(used))[codes].sum(axis=0), questions)
        if not used[0]:
            estimates["rare_label"] = by_label[0]
        estimates["cohen_kappa"] = cohen_kappa(*codes, questions, len(used))[1]
        for name, estimate in estimates.items():
            if estimate["value"] is not None:  # An undefined coefficient claims nothing.
                hits[name].append(estimate["low"] <= truth[name] <= estimate["high"])
    return {name: fmean(found) for name, found in hits.items()}


def error_coverage(random, studies, size, rate, answers):
    draws = (grouped(random, rate, size, answers) for _ in range(studies))
    estimates = (grouped_proportion(wrong.tolist(), questions.tolist()) for wrong, questions in draws)
    return fmean(estimate["low"] <= rate <= estimate["high"] for estimate in estimates)


def detections(random, studies, answers, above):
    """The share of studies of 500 with 4% errors in which a threshold is found. With `above`, there is one."""
    found = []
    for _ in range(studies):
        words = (10 + random.exponential(7, 500).astype(int)).repeat(answers)[:500]
        long = np.ones(500, dtype=bool) if above is None else words > above
        wrong, questions = grouped(random, 0.04 / long.mean(), 500, answers)
        threshold = length_threshold(
            list(zip(words.tolist(), (wrong & long).tolist(), questions.tolist(), strict=True))
        )
        found.append(threshold is not None and (above is None or abs(threshold["words"] - above) <= 2))
    return fmean(found)


def widths_reached(random, studies):
    """After 100 shared samples, judge as many more as would halve each interval, and see how wide it then is."""

    def estimate(size):
        good = random.random(size) < 0.9
        first, second = ((good ^ (random.random(size) < 0.03)).astype(np.intp) for _ in range(2))
        return cohen_kappa(first, second, np.arange(size), 2)

    ratios = defaultdict(list)
    for _ in range(studies):
        for at, (name, now) in enumerate(zip(("observed", "cohen_kappa"), estimate(100), strict=True)):
            wanted = (now["high"] - now["low"]) / 2
            later = estimate(100 + more_needed(now, 100, wanted, is_share=name == "observed"))[at]
            ratios[name].append((later["high"] - later["low"]) / wanted)
    return ratios


def published(folder):
    """Compare the command, and for two-label tables an imported study's report, with expected.json."""
    gaps = defaultdict(list)
    with TemporaryDirectory() as home, Site(home) as site:
        for name, expected in json.loads((folder / "expected.json").read_text()).items():
            printed = json.loads(site.run("agreement", folder / name, "--json").stdout)
            results = {"command": printed}
            if len(printed["datasets"][0]["agreement"]["with_doubts"]["labels"]) == 2:
                site.run("study", name, "--judgments", with_doubts(folder / name, Path(home, name)))
                site.run("report", name, "--output", output := Path(home, "report.json"))
                results["study"] = json.loads(output.read_text())["datasets"][0]["agreement"]["without_doubts"]
            for way, result in results.items():
                gaps[way] += [abs(result[key]["value"] - value) for key, value in expected.items()]
    for way, found in gaps.items():
        report(f"expected-through-{way}", max(found), None, "largest difference", values=len(found))


def with_doubts(source, copy):
    """Add items that two validators both doubt, so that leaving doubts out has something to do."""
    rows = read(source)
    validators = list(dict.fromkeys(validator for _, validator, _ in rows))[:2]
    rows += [[f"doubted {number}", validator, "doubtful"] for number in range(5) for validator in validators]
    with copy.open("w", newline="") as file:
        csv.writer(file).writerows([["item", "validator", "label"], *rows])
    return copy


def crowd(folder):
    gold = dict(read(folder / "rte-crowd-gold.csv"))
    for method in METHODS:
        decisions = consensus(read(folder / "rte-crowd.csv"), method=method).decisions
        right = sum(decisions[item].label == label for item, label in gold.items())
        unresolved = sum(decision.label is None for decision in decisions.values())
        report(f"rte-{method}", right / len(gold), None, "accuracy", right=right, unresolved=unresolved, of=len(gold))


def read(path):
    with path.open(newline="") as file:
        return list(csv.reader(file))[1:]
