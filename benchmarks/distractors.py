"""BLEU-1 to 4 of a bdg model on RACE test, against the teachers' three distractors. The peer copies the answer."""

import gzip
import json
import random
import sys
from pathlib import Path

from sacrebleu.metrics import BLEU

from benchmarks.harness import report
from engines.bdg.decoding import DistractorWriter
from engines.lexical import normalise
from generation.wording import FUNCTION_WORDS


def add_arguments(parser):
    parser.add_argument("--model", type=Path, required=True, help="the folder of a model from the recipe bdg")
    parser.add_argument("--questions", type=int, help="a seeded sample of this many, instead of all")
    parser.add_argument("--min-words", type=int, default=1, help="only questions whose answer has this many words")
    parser.add_argument("--distractors", type=int, default=1, help="also score the second, third and so on")
    parser.add_argument("--split", default="test", choices=["test", "dev"], help="tune on dev")


def main(args):
    if not args.data:
        sys.exit("Name the folder that holds race/test.jsonl.gz with --data.")
    questions = list(read_race(args.data / "race" / f"{args.split}.jsonl.gz", args.min_words))
    if args.questions:
        questions = random.Random(0).sample(questions, min(args.questions, len(questions)))
    rows, references = zip(*questions, strict=True)
    answers = [answer for _, _, answer in rows]
    written = DistractorWriter(args.model, FUNCTION_WORDS).write(rows, args.distractors)
    for number, texts in enumerate(zip(*written, strict=True), 1):
        copies = sum(normalise(text) == normalise(answer) for text, answer in zip(texts, answers, strict=True))
        details = {"distractor": number, "questions": len(rows), "copies": copies, "blank": texts.count("")}
        for order in range(1, 5):
            ours, peer = (bleu(these, references, order) for these in (texts, answers))
            report(f"bleu-{order}", ours, peer, "points", higher_is_better=True, **details)


def read_race(path, min_words):
    """((passage, question, answer), distractors) for each question."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            answer = row["options"].pop("ABCD".index(row["answer"]))
            if len(answer.split()) >= min_words:
                yield (row["article"], row["question"], answer), row["options"]


def bleu(texts, references, order):
    metric = BLEU(lowercase=True, max_ngram_order=order, smooth_method="none", force=True)
    return metric.corpus_score(texts, list(zip(*references, strict=True))).score
