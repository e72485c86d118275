"""Expand 8,700 SQuAD questions with the command, and check every answer offset in the exported file."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.harness import report


def add_arguments(parser):
    parser.add_argument("--retriever", default="auto")


def answerlab(*arguments):
    """Run a command, and return its seconds and its peak memory in MiB."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "answerlab", *map(str, arguments)], stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"answerlab {arguments[0]} failed.")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def main(args):
    answerlab("load", args.data / "squad" / "train-v1.1.json.gz", "--name", "squad")
    for name in ("first", "saved-index"):
        seconds, memory = answerlab("expand", "squad", "--name", name, "--limit", 8700, "--retriever", args.retriever)
        report(f"expand-8700-{name}", seconds, None, "s", peak_mib=memory)
    path = Path(os.environ["ANSWERLAB_HOME"], "expanded.json")
    answerlab("export", "first", "--output", path)
    paragraphs = [one for article in json.loads(path.read_text())["data"] for one in article["paragraphs"]]
    questions = [(one["context"], question) for one in paragraphs for question in one["qas"]]
    exact = [
        context[answer["answer_start"] : answer["answer_start"] + len(answer["text"])] == answer["text"]
        for context, question in questions
        for answer in question["answers"]
    ]
    report("exact-offsets", sum(exact), None, "answers", answers=len(exact), questions=len(questions))
