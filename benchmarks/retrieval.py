"""How often both gold passages of a HotpotQA question are among the top four.

The even rows are for development and training, and the odd rows for the test.
"""

import os
from pathlib import Path

from benchmarks.expansion import answerlab
from benchmarks.harness import report


def add_arguments(parser):
    parser.add_argument("--retrievers", nargs="+", default=["links", "model", "trained"])
    parser.add_argument("--on", choices=["development", "test"], default="test")
    parser.add_argument("--train-questions", type=int, default=150)
    parser.add_argument("--epochs", type=float, default=2)


def main(args):
    import django

    django.setup()
    from jobs.models import Job

    folder = args.data / "hotpotqa"
    answerlab("load", folder / "passages.jsonl.gz", "--name", "passages")
    rows = (folder / "questions.jsonl").read_text().splitlines()
    for name, half in {"development": rows[0::2], "test": rows[1::2]}.items():
        path = Path(os.environ["ANSWERLAB_HOME"], f"{name}.jsonl")
        path.write_text("\n".join(half))
        answerlab("load", path, "--name", name)

    def measure(retriever):
        options = ["--retriever", retriever]
        if retriever == "trained":
            budget = "--train-questions", args.train_questions, "--epochs", args.epochs
            answerlab("train", "retriever", "--data", "development", "passages", "--name", "trained", *budget)
            options = ["--model", "trained"]
        seconds, _ = answerlab("expand", args.on, "--corpus", "passages", "--name", retriever, *options)
        counts = Job.objects.latest("pk").state["counts"]
        return counts["gold_found"] / counts["with_gold"], seconds

    bm25, _ = measure("bm25")
    for retriever in args.retrievers:
        share, seconds = measure(retriever)
        report(f"both-gold-{retriever}", share, bm25, "share of questions", higher_is_better=True, seconds=seconds)
