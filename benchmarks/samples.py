"""How many long SQuAD answers get a sample, and how little word overlap says about its label."""

import csv
import json
import random
from pathlib import Path

from sklearn.metrics import roc_auc_score

from benchmarks.generation import load_squad, run_job
from benchmarks.harness import report
from engines.lexical import overlap, tokens
from generation.wording import changed_words

GENERATORS = ("back-translation", "contrast")
KEPT = ("question", "context", "reference", "candidate", "label")


def add_arguments(parser):
    parser.add_argument("--split", default="dev", choices=["dev", "train"], help="develop on train")
    parser.add_argument("--answers", type=int, default=300)
    parser.add_argument("--seed", type=int, default=2, help="of the draw of questions")
    parser.add_argument("--without", type=int, nargs="*", default=[1], metavar="SEED", help="leave out their draws")
    parser.add_argument("--model", default="google/flan-t5-base")
    parser.add_argument("--blind", type=Path, help="a folder for 100 samples of each, shuffled, and their key")
    parser.add_argument("--keep", type=Path, help="a .jsonl file for all the samples, to test a grader on")


def main(args):
    parent = load_squad(args.data, args.split)
    leave_out(parent, args)
    positives, negatives = (generated(parent, name, args) for name in GENERATORS)
    for name, rows in zip(GENERATORS, (positives, negatives), strict=True):
        report(f"coverage-{name}", 100 * len(rows) / args.answers, None, "% of questions", samples=len(rows))
    changes = [changed_words(row["reference"], row["candidate"], tokens) for row in positives]
    report("fewest-words-changed", min(changes), None, "words", median=sorted(changes)[len(changes) // 2])
    shared = [overlap(row["reference"], row["candidate"]) for row in positives + negatives]
    auc = float(roc_auc_score([1] * len(positives) + [0] * len(negatives), shared))
    report("overlap-auc", max(auc, 1 - auc), None, "AUC", closer="correct" if auc > 0.5 else "incorrect")
    if args.keep:
        records = ({key: row[key] for key in KEPT} for row in positives + negatives)
        args.keep.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    if args.blind:
        write_blind(positives, negatives, args.blind)


def leave_out(parent, args):
    """Questions whose samples have been read are no fair test of generators that were changed afterwards."""
    from generation.options import clean_options
    from generation.selection import choose_questions

    draws = [choose_questions(parent, clean_options("contrast", seed=seed), args.answers)[0] for seed in args.without]
    parent.questions.remove(*{pk for ids in draws for pk in ids})
    if len(choose_questions(parent, clean_options("contrast"), args.answers)[0]) < args.answers:
        raise SystemExit(f"Fewer than {args.answers} questions are left. Lower --answers, or leave out fewer draws.")


def generated(parent, generator, args):
    from corpus.models import Dataset
    from generation.runs import start_generation
    from generation.selection import task_for

    run_job(start_generation, parent, generator, generator, model=args.model, limit=args.answers, seed=args.seed)
    dataset = Dataset.objects.named(generator)
    return [
        vars(task_for(sample.question, dataset.settings))
        | {"candidate": sample.candidate, "label": sample.label, "generator": generator, "method": sample.method}
        for sample in dataset.samples.order_by("pk")
    ]


def write_blind(positives, negatives, folder):
    draw = random.Random(0)
    rows = [row for side in (positives, negatives) for row in draw.sample(side, min(100, len(side)))]
    draw.shuffle(rows)
    folder.mkdir(parents=True, exist_ok=True)
    for name, columns in (("blind", ["question", "reference", "candidate"]), ("key", ["label", "method"])):
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, ["item", *columns], extrasaction="ignore")
            writer.writeheader()
            writer.writerows({"item": number, **row} for number, row in enumerate(rows, 1))
