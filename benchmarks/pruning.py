"""Our pruning against the thesis's, on real answers that claim to be all correct and are 5% wrong."""

import json
import random
from dataclasses import replace
from pathlib import Path
from statistics import mean

import django

from annotation.curation.pruning import Batch, Judged, Unjudged, overlap_with_claim, prune
from benchmarks.harness import report
from engines.lexical import recall
from training.snapshots.keys import normalise

# name: (files under graded/, what separates references)
SOURCES = {
    "scientsbank": (["scientsbank-unseen-answers.csv", "scientsbank-unseen-questions.csv"], ""),
    "beetle": (["beetle-train.csv.gz"], ""),
    "evouna": (["evouna-nq.csv.gz"], "/"),
    "saf": (["saf-train.csv.gz"], ""),
}
WRONG_SHARE = 0.05
THESIS_WORDS = 22
DRAWS = 1000


def add_arguments(parser):
    parser.add_argument("--sources", nargs="+", choices=SOURCES, default=list(SOURCES))
    parser.add_argument("--batch", type=int, default=400, help="samples in a batch")
    parser.add_argument("--without-overlap", action="store_true", help="rank by the screening score alone")
    parser.add_argument("--scores", type=Path, help="a folder that keeps the screening scores between runs")


def main(args):
    if not args.data:
        raise SystemExit("Give --data, the folder that holds graded/.")
    django.setup()
    removed = []
    for name in args.sources:
        saved = args.scores and args.scores / f"{name}-{args.batch}.json"
        if saved and saved.exists():
            pool = json.loads(saved.read_text())
        else:
            pool = screened(args.data / "graded", *SOURCES[name], args.batch)
            if saved:
                saved.write_text(json.dumps(pool))
        samples = [Judged(*sample) for sample in pool]
        removed.append(compare(name, [s._replace(overlap=1.0) for s in samples] if args.without_overlap else samples))
    report("prune-all", *map(sum, zip(*removed, strict=True)), "wrong samples removed", higher_is_better=True)


def screened(folder, files, separator, size):
    """The correct answers of one batch, and three times its wrong ones, for the draws to choose from."""
    from corpus.checkpoints import resolve_model
    from corpus.files.mapping import ColumnMap
    from corpus.files.samples import read_samples
    from engines.scoring import PairScorer
    from generation.evidence import SCREENING_MODEL, confidences
    from jobs.commands import migrate

    migrate()
    rows = [row for file in files for row in read_samples(folder / file, ColumnMap(separator=separator)).rows]
    random.Random(0).shuffle(rows)
    wrong = round(size * WRONG_SHARE)
    chosen = [row for row in rows if row.label == "correct"][: size - wrong]
    chosen += [row for row in rows if row.label == "incorrect"][: 3 * wrong]
    # A generated sample is screened against the reference that it was made from. Here that is the nearest.
    nearest = [max(row.references, key=lambda text, row=row: recall(text, row.candidate)) for row in chosen]
    claims = [(row.question, text, row.candidate, "correct") for row, text in zip(chosen, nearest, strict=True)]
    scores = confidences(PairScorer(resolve_model(SCREENING_MODEL)), claims)
    return [
        Judged(
            row.label != "correct",
            score,
            len(text.split()),
            row.question,
            overlap=overlap_with_claim([normalise(text)], normalise(row.candidate), "correct"),
        )
        for row, text, score in zip(chosen, nearest, scores, strict=True)
    ]


def compare(name, pool):
    draws = [one_draw(pool, seed) for seed in range(DRAWS)]
    average = {key: mean(draw[key] for draw in draws) for key in draws[0]}
    ours, thesis = average.pop("ours"), average.pop("thesis")
    report(f"prune-{name}", ours, thesis, "wrong samples removed", higher_is_better=True, **average)
    return ours, thesis


def one_draw(pool, seed):
    """Half of the batch is judged, as 500 were in the thesis. Both rules prune the other half."""
    rng = random.Random(seed)
    good, bad = ([sample for sample in pool if sample.wrong == wrong] for wrong in (False, True))
    samples = good + rng.sample(bad, round(len(good) * WRONG_SHARE / (1 - WRONG_SHARE)))
    rng.shuffle(samples)
    judged, hidden = samples[::2], samples[1::2]
    batch = Batch(len(samples), True, judged, [Unjudged(s.score, s.words, s.overlap) for s in hidden])
    ours = prune(batch, "screening", seed)

    # The thesis's rule must drop as many. With too few long references, it draws from all.
    count = len(ours.dropped)
    words = THESIS_WORDS if sum(sample.words >= THESIS_WORDS for sample in hidden) >= count else 0
    thesis = prune(replace(batch, min_words=words, error_percent=100 * count / batch.size), "thesis", seed)
    assert len(thesis.dropped) == count

    removed = sum(hidden[index].wrong for index in ours.dropped)
    return {
        "ours": float(removed),
        "thesis": float(sum(hidden[index].wrong for index in thesis.dropped)),
        "unjudged": len(hidden),
        "dropped": float(count),
        "error_left": (sum(sample.wrong for sample in hidden) - removed) / (len(hidden) - count),
        "error_estimated": ours.remaining_error["value"],
    }
