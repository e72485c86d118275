"""Training and grading against transformers' own Trainer and pipeline, on the same model and rows."""

import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    DataCollatorWithPadding,
    PrinterCallback,
    Trainer,
    TrainerCallback,
    TrainingArguments,
    pipeline,
)

from benchmarks.graded import read_graded
from benchmarks.grader import TRAINED
from benchmarks.harness import report, seconds
from engines.devices import best_device, has_fast_bf16
from engines.hub import fetch_model
from engines.scoring import PairScorer
from engines.training import Schedule
from tests.server import Site
from training.graders.answers import Answer, drawn
from training.graders.grader import Grader
from training.graders.profile import Profile, starter_model
from training.graders.tuning import examples, trainable_grader, tune

THESIS_MODEL = "google-bert/bert-base-uncased"
THESIS_EPOCHS, THESIS_ACCURACY = {"mrpc": 5, "paws": 7}, {"mrpc": 0.86, "paws": 0.84}
VALIDATION_ROWS, STEPS_A_CHECK = 408, 60


def add_arguments(parser):
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--model", default=starter_model(), help="a folder or a hub name")
    parser.add_argument("--rows", type=int, default=256, help="for train-step, grade-batch and grade-accuracy")


def main(args):
    folder = args.model if Path(args.model).is_dir() else fetch_model(args.model)
    for name in args.only:
        MEASURES[name](args, folder)


def mixed_rows(args):
    """Drawn from the mix that the documented grader trains on."""
    return drawn([row for name, rows in TRAINED.items() for row in read_graded(args.data, name, rows)], args.rows)


def scratch():
    return Path(tempfile.mkdtemp(dir=os.environ["ANSWERLAB_HOME"]))


def stock_seconds(folder, pairs, batch_size):
    """One epoch with dynamic padding, in bfloat16 where we use it, from the first step to the last."""
    tokenizer, times = AutoTokenizer.from_pretrained(folder), []

    class Clock(TrainerCallback):
        def on_step_begin(self, *_, **__):
            times.append(time.perf_counter())

        on_step_end = on_step_begin

    rows = [{**tokenizer(*pair, truncation=True, max_length=512), "label": int(label)} for *pair, label in pairs]
    options = {"per_device_train_batch_size": batch_size, "disable_tqdm": True}
    options |= {"use_cpu": best_device().type == "cpu", "bf16": has_fast_bf16(best_device())}
    trainer = Trainer(
        AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32),
        TrainingArguments(scratch(), num_train_epochs=1, save_strategy="no", **options),
        train_dataset=rows,
        data_collator=DataCollatorWithPadding(tokenizer),
        callbacks=[Clock],
    )
    trainer.remove_callback(PrinterCallback)
    trainer.train()
    return times[-1] - times[0]


def train_step(args, folder):
    rows, schedule = mixed_rows(args), Schedule(epochs=1, batch_size=8)

    def ours(tunes):
        grader, times = trainable_grader("ours", folder, Profile({}, 0.5), 47), []
        note = lambda *_: times.append(time.perf_counter())  # noqa: E731
        tune(grader, rows, [], schedule, scratch(), note, lambda *_: None, tunes=tunes)
        return len(rows) / (times[-1] - times[0])

    peer = len(rows) / stock_seconds(folder, examples(Grader.load("peer", folder), rows), schedule.batch_size)
    for measure, tunes in (("train-step", "adapters"), ("train-step-every-layer", "layers")):
        report(measure, ours(tunes), peer, "samples/s", higher_is_better=True, rows=len(rows))


class Reached(Exception):
    pass


def time_to_thesis(args, folder):
    """The peer's time leaves out the stage on generated samples, which these two figures do not need."""
    sets = {name: read_graded(args.data, name) for name in THESIS_EPOCHS}
    train = {name: rows[VALIDATION_ROWS:] for name, rows in sets.items()}
    peer = 0.0
    for name, rows in train.items():
        pairs = [(row.answer.references[0], row.answer.candidate, row.correct) for row in rows[:48]]
        peer += stock_seconds(fetch_model(THESIS_MODEL), pairs, 16) / len(pairs) * len(rows) * THESIS_EPOCHS[name]

    began, grader, scores = time.perf_counter(), trainable_grader("ours", folder, Profile({}, 0.5), 47), {}

    def accuracy(rows):
        *pair, labels = zip(*examples(grader, rows), strict=True)
        chances = grader.scorer.probabilities(list(zip(*pair, strict=True)))[:, grader.positive]
        return float(np.mean((chances >= 0.5) == labels))

    def check(done, total):
        if done and (done % STEPS_A_CHECK == 0 or done == total):
            for name, wanted in THESIS_ACCURACY.items():
                scores.update({"steps": done, f"{name} validation": accuracy(sets[name][:VALIDATION_ROWS])})
                if scores[f"{name} validation"] < wanted:
                    return
            raise Reached

    rows, ours = [*train["mrpc"], *train["paws"][:1500]], None
    schedule = Schedule(epochs=2, batch_size=8, warmup=0.02)
    with suppress(Reached):
        tune(grader, rows, [], schedule, scratch(), check, lambda *_: None, tunes="adapters")
    if all(scores.get(f"{name} validation", 0) >= wanted for name, wanted in THESIS_ACCURACY.items()):
        ours = time.perf_counter() - began
    tests = {f"{name} test": accuracy(read_graded(args.data, f"{name}-test", args.rows)) for name in sets}
    report("time-to-thesis", ours, ours and peer, "s", **scores, **tests)


def single_pairs(args, grader):
    """Answers with one reference that no rule decides, and the pair that the pipeline gets for each."""
    rows = [row for row in mixed_rows(args) if not grader.rule(row.answer)]
    answers = [Answer(row.answer.references[:1], row.answer.candidate, row.answer.question) for row in rows]
    pairs = [grader.layout.training_pairs(answer)[0] for answer in answers]
    return answers, [{"text": first, "text_pair": second} for first, second in pairs]


def stock_pipeline(folder):
    return pipeline("text-classification", folder, dtype=torch.float32, truncation=True, max_length=512)


def grade_batch(args, folder):
    grader, stock = Grader.load("ours", folder), stock_pipeline(folder)
    answers, pairs = single_pairs(args, grader)
    grader.grade(answers[:2]), stock(pairs[:2])
    ours, peer = seconds(lambda: grader.grade(answers)), seconds(lambda: stock(pairs, batch_size=32))
    report("grade-batch", len(pairs) / ours, len(pairs) / peer, "answers/s", higher_is_better=True, rows=len(pairs))


def grade_accuracy(args, folder):
    """What the quick number format costs, on test rows: the same grader with and without it."""
    names = ("mrpc-test", "paws-test", "evouna-held-out", "scientsbank-unseen-answers")
    rows = [row for name in names for row in read_graded(args.data, name, args.rows // len(names))]
    ours = Grader.load("ours", folder)
    model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32).to(ours.scorer.device)
    exact = Grader("float32", PairScorer(folder, model), ours.profile)
    chances = np.array([[each.probability for each in g.grade([row.answer for row in rows])] for g in (ours, exact)])
    verdicts, labels = chances >= 0.5, [row.correct for row in rows]
    details = {"rows": len(rows), "verdicts changed": int((verdicts[0] != verdicts[1]).sum())}
    details["mean change of probability"] = float(np.abs(chances[0] - chances[1]).mean())
    report("grade-accuracy", *map(float, (verdicts == labels).mean(1)), "accuracy", higher_is_better=True, **details)


def grade_one(args, folder):
    """Each answer goes to our server and then to the pipeline, so that both meet the same load."""
    stock, (answers, pairs) = stock_pipeline(folder), single_pairs(args, Grader.load("ours", folder))
    with Site(scratch(), ANSWERLAB_STARTER_MODEL=folder) as site:
        session = site.api()
        site.serve()

        def both(answer, pair):
            body = {"question": answer.question, "reference": answer.references, "candidate": answer.candidate}
            post = lambda: session.post(f"{site.url}/api/v1/grade", json=body).raise_for_status()  # noqa: E731
            return seconds(post), seconds(lambda: stock(pair))

        times = [both(*each) for each in zip(answers[:43], pairs, strict=False)][3:]
    report("grade-one", *map(float, 1000 * np.median(times, axis=0)), "ms", calls=len(times))


MEASURES = {
    "train-step": train_step,
    "time-to-thesis": time_to_thesis,
    "grade-batch": grade_batch,
    "grade-accuracy": grade_accuracy,
    "grade-one": grade_one,
}
