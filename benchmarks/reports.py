"""Exporting judgments beside Label Studio, and intervals beside scikit-learn."""

import csv
import io
import random
import tempfile

import numpy as np

from annotation.statistics.agreement import agreement
from annotation.statistics.verdicts import Verdicts
from benchmarks.harness import report, seconds
from benchmarks.peers import label_studio
from tests.server import Site

VERDICTS = ("correct", "incorrect", "doubtful")
VOCABULARY = "river council century bridge market language museum island harbour treaty valley engine the of and in"
MEASURES = ("export-10k", "intervals")


def add_arguments(parser):
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=MEASURES)


def main(args):
    for name, measure in zip(MEASURES, (export, intervals), strict=True):
        if name in args.only:
            measure(args)


def samples(count):
    rng, words = random.Random(0), VOCABULARY.split()
    sizes = {"context": 120, "question": 12, "reference": 8, "candidate": 10}
    return [{name: " ".join(rng.choices(words, k=size)) for name, size in sizes.items()} for _ in range(count)]


def import_study(site, name, rows):
    path = site.home / f"{name}.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    site.run("study", name, "--judgments", path)
    return site.python(f"from annotation.models import Study; print(Study.objects.named({name!r}).pk)")


def export(args):
    """One HTTP request for 10,000 judged samples with their text, from a server that has served it once."""
    judged = [(sample, VERDICTS[number % 3]) for number, sample in enumerate(samples(10_000))]
    with tempfile.TemporaryDirectory() as home, Site(home) as site:
        rows = [{"item": n, "validator": "ana", "label": label, **sample} for n, (sample, label) in enumerate(judged)]
        url = f"{site.url}/api/v1/studies/{import_study(site, 'export', rows)}/report.csv"
        session = site.api()
        site.serve()
        ours = timed_csv(lambda: session.get(url), len(judged), repeats=5)
    with label_studio(args) as peer:
        project = peer.new_project()
        choice = {"from_name": "verdict", "to_name": "candidate", "type": "choices"}
        tasks = [
            {"data": sample, "annotations": [{"result": [{**choice, "value": {"choices": [label]}}]}]}
            for sample, label in judged
        ]
        peer.call("POST", f"{project}/import", json=tasks)
        theirs = timed_csv(lambda: peer.call("GET", f"{project}/export?exportType=CSV"), len(judged), repeats=1)
    report("export-10k", ours, theirs, "s")


def timed_csv(fetch, rows, repeats):
    found = sum(1 for _ in csv.DictReader(io.StringIO(fetch().content.decode("utf-8-sig"))))
    assert found == rows, f"the export has {found} rows"
    return seconds(fetch, repeats)


def intervals(args):
    """Ours starts from lists of text and groups by question. The peer gets integer arrays, its fastest input."""
    from sklearn.metrics import cohen_kappa_score

    size, rng = 50_000, np.random.default_rng(0)
    first = rng.choice(3, size, p=(0.8, 0.17, 0.03))
    second = np.where(rng.random(size) < 0.85, first, rng.choice(3, size))
    items, validators = list(range(size)) * 2, ["ana"] * size + ["ben"] * size
    labels = [VERDICTS[code] for code in (*first, *second)]
    questions = rng.integers(size // 3, size=size).tolist() * 2
    results = {}

    def ours():
        verdicts = Verdicts.of(items, validators, labels, questions)
        results["ours"] = agreement(verdicts)["cohen_kappa"]
        agreement(verdicts.without("doubtful"))

    def theirs():
        draws = (rng.integers(size, size=size) for _ in range(1000))
        results["peer"] = np.quantile([cohen_kappa_score(first[at], second[at]) for at in draws], [0.025, 0.975])

    times = seconds(ours, 5), seconds(theirs)
    ends = {"ours_kappa": [round(results["ours"][end], 4) for end in ("low", "high")]}
    report("intervals", *times, "s", **ends, peer_kappa=results["peer"].round(4).tolist())
