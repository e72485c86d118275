"""Train one contextual grader on draws from the public sets and test it, by the commands that it prints.

A second run in the same --home goes on from where the first stopped.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.graded import read_graded

# The rows drawn at --scale 1: all of SciEntsBank and SAF.
TRAINED = {"mrpc": 2000, "paws": 6000, "scientsbank": 4969, "evouna": 450, "beetle": 200, "saf": 1475}
# The snapshot's shares, and how often the model reads a public set and each of --also. Precedents read every row.
# SAF's answers are five times as long as the others.
EPOCHS = {
    "long": ((92, 1, 7), {"saf": 0.2}, 1.5),
    "short": ((94, 1, 5), {"paws": 0.75, "scientsbank": 0.8, "evouna": 0.5, "saf": 0.05}, 1),
}
TESTED = {
    "scientsbank-unseen-answers": None,
    "scientsbank-unseen-questions": None,
    "evouna-held-out": 400,
    "saf-unseen-answers": None,
    "mrpc-test": None,
    "paws-test": 1000,
}
SHOWN = ("accuracy", "macro_f1", "unsure", "accuracy_when_sure", "calibration_error")


def add_arguments(parser):
    parser.add_argument("--home", type=Path, required=True, help="an ANSWERLAB_HOME that keeps the grader")
    parser.add_argument("--name", default="contextual", help="of the grader")
    parser.add_argument("--scale", type=float, default=1.0, help="draw this many times the usual rows")
    parser.add_argument("--epoch", choices=EPOCHS, default="long", help="how much of the drawn rows the model reads")
    parser.add_argument("--also", nargs="*", default=[], metavar="DATASET", help="of that home, to train on too")
    parser.add_argument("--tests", nargs="*", default=list(TESTED), help="public test sets, or datasets of that home")
    parser.add_argument("--test-rows", type=int, help="the most rows of each public test set")
    parser.add_argument("--train", default="", metavar="OPTIONS", help="more options for `answerlab train`")


class Home:
    def __init__(self, folder, data):
        self.data, self.environment = data, os.environ | {"ANSWERLAB_HOME": str(folder)}

    def run(self, *arguments, exists_ok=False):
        words = [str(argument) for argument in arguments]
        print("answerlab", shlex.join(words), file=sys.stderr, flush=True)
        command = [sys.executable, "-m", "answerlab", *words]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False)
        if done.returncode and not (exists_ok and "exists already" in done.stderr):
            sys.exit(done.stderr)
        return done.stdout

    def load(self, name, limit):
        """Load a draw from a public set, and return its name."""
        dataset = f"{name}-{limit}" if limit else name
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"{dataset}.jsonl")
            rows = read_graded(self.data, name, limit)
            path.write_text("".join(json.dumps(as_record(row)) + "\n" for row in rows), encoding="utf-8")
            self.run("load", path, "--name", dataset, exists_ok=True)
        return dataset


def as_record(row):
    answer, label = row.answer, "correct" if row.correct else "incorrect"
    return {"question": answer.question, "reference": answer.references, "candidate": answer.candidate, "label": label}


def main(args):
    home, snapshot = Home(args.home, args.data), f"{args.name}-data"
    datasets = {name: home.load(name, round(rows * args.scale)) for name, rows in TRAINED.items()}
    shares, read, also_read = EPOCHS[args.epoch]
    split = ["--split", "answers", "--shares", *shares]
    home.run("snapshot", snapshot, "--from", *datasets.values(), *args.also, *split, exists_ok=True)
    passes = {datasets[name]: share for name, share in read.items()} | dict.fromkeys(args.also, also_read)
    mix = ", ".join(f"{name}={share}" for name, share in passes.items())
    options = ["--data", snapshot, "--name", args.name, "--epochs", 1, "--mix", mix, *shlex.split(args.train)]
    home.run("train", "contextual", *options, exists_ok=True)
    for test in args.tests:
        dataset = home.load(test, args.test_rows or TESTED[test]) if test in TESTED else test
        report = json.loads(home.run("evaluate", args.name, dataset, "--json", "--against"))
        figures = {key: report[key] for key in ("rows", "trained_on", *SHOWN)}
        print(json.dumps({"test": test, **figures}), flush=True)
