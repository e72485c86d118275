"""Decoding against transformers' generate, on CUDA where there is one, and a whole job against its engines alone."""

import sys
import time

import django

from benchmarks.harness import report, seconds

MEASURES = ("decode", "job-overhead", "screened-share")
BEAMS = 4


def add_arguments(parser):
    parser.add_argument("--answers", type=int, help="long answers from SQuAD train; 64 on a CPU, 2,048 on CUDA")
    parser.add_argument("--model", default="google/flan-t5-base")
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=MEASURES)


def main(args):
    from engines.devices import best_device

    device = best_device()
    count = args.answers or (2048 if device.type == "cuda" else 64)
    dataset = load_squad(args.data, "train")
    tasks = drawn_tasks(dataset, count)
    if "decode" in args.only or "screened-share" in args.only:
        ours, peer = toolbox().decoder(args.model), Peer(args.model, device)
    if "decode" in args.only:
        decode(ours, peer, tasks, device)
    if "screened-share" in args.only:
        shares = [screened_share(decoder, tasks) for decoder in (ours, peer)]
        report("screened-share", *shares, "% of round trips", higher_is_better=True, answers=len(tasks))
    if "job-overhead" in args.only:
        job_overhead(dataset, tasks, args.model)


def load_squad(data, split):
    """SQuAD 1.1 as a dataset of the benchmark's own installation."""
    if not data:
        sys.exit(f"Name the folder that holds squad/{split}-v1.1.json.gz with --data.")
    django.setup()
    from corpus.loading import start_load
    from corpus.models import Dataset
    from jobs.commands import migrate

    migrate()
    run_job(start_load, data / "squad" / f"{split}-v1.1.json.gz", split)
    return Dataset.objects.named(split)


def run_job(start, *arguments, **options):
    from jobs.commands import run_in_place
    from jobs.lifecycle import in_place

    with in_place():
        job = start(*arguments, **options)
    return run_in_place(job)


def drawn_tasks(dataset, count):
    """Those that `--limit count` draws."""
    from generation.options import clean_options
    from generation.selection import choose_questions, task_for

    options = clean_options("contrast")
    ids, _ = choose_questions(dataset, options, count)
    return [task_for(question, options.values) for question in dataset.questions.filter(pk__in=ids).order_by("pk")]


def toolbox():
    from generation.job_kinds import open_toolbox

    return open_toolbox()


class Peer:
    """transformers as its documentation has it: float32 on a CPU and bf16 on CUDA, padded batches in file order."""

    def __init__(self, name, device):
        import torch
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        folder = toolbox().resolve(name)
        dtype, self.batch = (torch.bfloat16, 32) if device.type == "cuda" else (torch.float32, 16)
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=dtype).to(device)

    def generate(self, prompts, beams):
        texts = []
        for start in range(0, len(prompts), self.batch):
            batch = self.tokenizer(prompts[start : start + self.batch], padding=True, return_tensors="pt")
            # The same limit as ours.
            limit = batch["input_ids"].shape[1] * 3 // 2 + 8
            found = self.model.generate(**batch.to(self.model.device), num_beams=beams, max_new_tokens=limit)
            texts += self.tokenizer.batch_decode(found, skip_special_tokens=True)
        return [[text] for text in texts]


def translate(decoder, texts, direction):
    found = decoder.generate([f"Translate {direction}: {text}" for text in texts], BEAMS)
    return [outputs[0] if outputs else "" for outputs in found]


def decode(ours, peer, tasks, device):
    answers = [task.reference for task in tasks]
    rates = []
    for decoder in (ours, peer):
        translate(decoder, ["A first call warms the model up."], "English to French")
        rates.append(len(answers) / seconds(lambda d=decoder: translate(d, answers, "English to French")))
    measure = "decode-gpu" if device.type == "cuda" else "decode-cpu"
    report(measure, *rates, "answers/s", higher_is_better=True, answers=len(answers))


def screened_share(decoder, tasks):
    """The share of plain round trips that pass the text checks and the NLI model."""
    from generation.generators.back_translation import BackTranslation
    from generation.interface import Generator, Proposal
    from generation.screening import Screening

    abroad = translate(decoder, [task.reference for task in tasks], "English to French")
    trips = translate(decoder, abroad, "French to English")

    class Trips(Generator):
        label = "correct"

        def propose(self, tasks, round_number):
            return [[Proposal(text, "French")] for text in trips]

    kept = Screening(Trips(toolbox(), "", {}), 1, BackTranslation.threshold).run(tasks)
    return 100 * sum(map(len, kept)) / len(tasks)


def job_overhead(dataset, tasks, model):
    """Both sides load their models inside the timing, as every job must."""
    from generation.generators.back_translation import BackTranslation
    from generation.runs import start_generation
    from generation.screening import Screening
    from generation.toolbox import release_models

    # Fetching, converting and importing happen once for an installation, and belong to neither side.
    toolbox().decoder(model)
    toolbox().scorer.nli([("It rains.", "It is wet.")])
    release_models()
    began = time.perf_counter()
    Screening(BackTranslation(toolbox(), model, {}), 1, BackTranslation.threshold).run(tasks)
    direct = time.perf_counter() - began
    release_models()
    job = seconds(lambda: run_job(start_generation, dataset, "back-translation", "out", model=model, limit=len(tasks)))
    report(
        "job-overhead", len(tasks) / job, len(tasks) / direct, "answers/s", higher_is_better=True, answers=len(tasks)
    )
