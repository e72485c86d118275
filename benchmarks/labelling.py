"""Labelling beside Potato: a verdict's round trip, eight validators at once, and the page in Chromium."""

import gzip
import json
import random
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.harness import report, seconds
from benchmarks.labelling_tools import STOPWATCH, answerlab, potato

PARTS = ("cycle-1k", "cycle-50k", "cycle-500k", "concurrent", "browser")
CYCLES = 200
VALIDATORS, EACH = 8, 100
KEY_PRESSES = 20

# Loading half a million rows from a file is another benchmark's business.
TEN_TIMES = """
from django.db import connection
from corpus.models import Dataset, Sample
source, copy = Dataset.objects.named("50000"), Dataset.objects.create(name="500000", published=True)
columns = ", ".join(f.column for f in Sample._meta.concrete_fields if f.name not in ("id", "dataset"))
for _ in range(10):
    connection.cursor().execute(
        f"INSERT INTO corpus_sample (dataset_id, {columns}) SELECT {copy.pk}, {columns} FROM corpus_sample"
        f" WHERE dataset_id = {source.pk}")
"""


def add_arguments(parser):
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)


def squad_rows(data):
    """SQuAD's questions in a seeded order, each with its answer and a stretch of its passage as the candidate."""
    articles = json.loads(gzip.decompress((data / "squad/train-v1.1.json.gz").read_bytes()))["data"]
    rows = [
        {
            "context": paragraph["context"],
            "question": question["question"],
            "reference": question["answers"][0]["text"],
            "candidate": paragraph["context"][question["answers"][0]["answer_start"] :][:80],
        }
        for article in articles
        for paragraph in article["paragraphs"]
        for question in paragraph["qas"]
    ]
    random.Random(0).shuffle(rows)
    return rows[:50_000]


def cycle_ms(*tools):
    """Each tool's median. They take turns in blocks, so that a noisy moment hits them all."""
    cycles, times = [tool.validator() for tool in tools], [[] for _ in tools]
    for _ in range(CYCLES // 20):
        for cycle, own in zip(cycles, times, strict=True):
            own += [1000 * seconds(cycle) for _ in range(20)]
    return [statistics.median(own) for own in times]


def judgments_a_second(tool):
    def work(cycle):
        errors = 0
        for _ in range(EACH):
            try:
                cycle()
            except AssertionError, OSError, ValueError, KeyError, TypeError:
                errors += 1
        return errors

    cycles = [tool.validator() for _ in range(VALIDATORS)]
    began = time.perf_counter()
    with ThreadPoolExecutor(VALIDATORS) as pool:
        errors = sum(pool.map(work, cycles))
    return (VALIDATORS * EACH - errors) / (time.perf_counter() - began), errors


def in_chromium(tool, browser):
    """The bytes received until the first item is shown, and the median time from key to next item."""

    def milliseconds_since_key():
        waited = "() => Math.max(sessionStorage.shown - (sessionStorage.pressed ?? 0), 0)"
        return page.wait_for_function(waited, polling=100).json_value()

    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, received = context.new_page(), []
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.on("Network.loadingFinished", lambda event: received.append(event["encodedDataLength"]))
        page.add_init_script(STOPWATCH % json.dumps(tool.candidate))
        tool.open(page)
        milliseconds_since_key()
        page.wait_for_load_state("networkidle")
        first_load, times = sum(received), []
        for _ in range(KEY_PRESSES):
            page.wait_for_timeout(400)  # Potato ignores keys until its scripts are ready
            tool.press(page)
            page.wait_for_timeout(400)  # asking the page at once would compete with its drawing
            times.append(milliseconds_since_key())
    return first_load, statistics.median(times)


def main(args):
    program = args.peers / "potato/bin/potato"
    if not args.data or not program.exists():
        sys.exit(f"This benchmark needs --data, with squad/train-v1.1.json.gz in it, and Potato at {program}.")
    rows = squad_rows(args.data)
    with tempfile.TemporaryDirectory() as scratch, answerlab(Path(scratch, "ours")) as ours:
        folder = Path(scratch)
        for size in [1000, 50_000] if {"cycle-50k", "cycle-500k"} & set(args.only) else [1000]:
            (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, islice(rows, size))))
            ours.site.run("load", folder / "rows.jsonl", "--name", size)

        for measure, size in [("cycle-1k", 1000), ("cycle-50k", 50_000)]:
            if measure in args.only:
                with potato(program, folder / measure, rows[:size]) as peer:
                    report(measure, *cycle_ms(ours.study(str(size), 1), peer), "ms")

        if "cycle-500k" in args.only:
            ours.site.python(TEN_TIMES)
            small, large = cycle_ms(ours.study("50000", 1), ours.study("500000", 1))
            report("cycle-500k", large, None, "ms", ours_at_50k=small, growth=large / small)

        if "concurrent" in args.only:
            study = ours.study("1000", VALIDATORS)
            rate, errors = judgments_a_second(study)
            with potato(program, folder / "concurrent", rows[:1000], per_user=1000 // VALIDATORS) as peer:
                peer_rate, peer_errors = judgments_a_second(peer)
            details = {"errors": errors, "peer_errors": peer_errors, "stored": study.judged()}
            report("concurrent", rate, peer_rate, "judgments/s", higher_is_better=True, **details)

        if "browser" in args.only:
            with potato(program, folder / "browser", rows[:1000]) as peer, sync_playwright() as playwright:
                browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
                    args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],  # no CDN, for either
                )
                sizes, delays = zip(
                    in_chromium(ours.study("1000", 1), browser), in_chromium(peer, browser), strict=True
                )
            report("key-to-next", *delays, "ms")
            report("first-load-bytes", *sizes, "bytes")
