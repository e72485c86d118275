"""Features through page, API and command, at multiples of the thesis's size.

`load` and `grade` take the files that `export` left, and `restore` that of `backup`. `grade` has a tiny model, so that
it shows the cost of all but the model.
"""

import json
import os
import random
from itertools import product
from pathlib import Path

import django

from benchmarks.harness import report, seconds
from benchmarks.researcher import Researcher
from tests.server import Site
from tests.tiny_models import tiny_nli

# The thesis's section 4.2: two generated datasets over the same questions, and 500 judged samples of each.
QUESTIONS = 6217
DATASETS = {"positives": ("correct", 5239), "distractors": ("incorrect", 5839)}
SETS = (200, 200, 100)
OPPOSITE = {"correct": "incorrect", "incorrect": "correct"}
BY_COMMAND_ONLY = ("backup", "restore")
FEATURES = ("report", "agreement", *BY_COMMAND_ONLY, "draw", "preview", "snapshot", "export", "load", "grade")
WAYS = ("page", "api", "command")
ROWS_AN_INSERT = 2000


def add_arguments(parser):
    parser.add_argument("--times", type=int, default=1, help="the multiple of the thesis's size")
    parser.add_argument("--only", nargs="+", choices=FEATURES, default=FEATURES)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--home", help="a folder that keeps the filled installation between runs")


def main(args):
    if args.home:
        os.environ["ANSWERLAB_HOME"] = args.home
    django.setup()
    from annotation.models import Study
    from jobs.commands import migrate

    migrate()
    study = Study.objects.first() or fill(args.times)
    if study.item_count != args.times * len(DATASETS) * sum(SETS):
        raise SystemExit(f"{args.home} holds an installation of another size.")
    home = Path(os.environ["ANSWERLAB_HOME"])
    model = tiny_nli(home / "cache" / "tiny") if "grade" in args.only else ""
    with Site(home, ANSWERLAB_WEB_PROCESSES="1", ANSWERLAB_STARTER_MODEL=model) as site:
        user = Researcher(site, study)
        for feature, way in product(args.only, args.ways):
            if feature in BY_COMMAND_ONLY and way != "command":
                continue
            if feature in ("load", "grade"):
                assert user.parts
            forget_results()
            work, used = lambda feature=feature, way=way: getattr(user, feature)(way), user.cpu_seconds()
            taken = seconds(work)
            details = {"cpu_s": user.cpu_seconds() - used}
            if feature == "report" and way != "command":
                details["again_s"] = seconds(work, 3)
            report(f"{feature}-{way}-{args.times}x", taken, None, "s", **details)


def forget_results():
    """Every way starts with no stored report and no recorded split."""
    from django.db import connection

    from jobs.models import Job
    from training.models.snapshots import KeySide, Snapshot, SnapshotRow

    with connection.cursor() as cursor:
        for model in (KeySide, SnapshotRow):
            cursor.execute(f"DELETE FROM {model._meta.db_table}")
    Snapshot.objects.all().delete()
    Job.objects.all().delete()


def fill(times):
    """Random text of SQuAD's lengths, 4% wrong claims, and simulated validators who slip on 2%."""
    from corpus.models import Dataset, Passage, Question, Sample

    rng = random.Random(0)
    vocabulary = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(2, 9))) for _ in range(5000)]

    def text(words):
        return " ".join(rng.choices(vocabulary, k=words))

    count = QUESTIONS * times
    passages = stored(Passage, "hash title text links", [(str(n), "", text(120), "[]") for n in range(count * 2 // 3)])
    references = [text(10 + int(rng.expovariate(1 / 6))) for _ in range(count)]
    rows = [
        (rng.choice(passages), text(10), json.dumps([{"text": reference, "offset": None}]), "", "{}")
        for reference in references
    ]
    questions = stored(Question, "passage_id text references source_id extra", rows)
    datasets = []
    for name, (label, size) in DATASETS.items():
        dataset = Dataset.objects.create(name=name, generator=name, published=True, sample_count=size * times)
        rows = []
        for at in sorted(rng.sample(range(count), size * times)):
            wrong, words = rng.random() < 0.04, references[at].split()
            score = rng.betavariate(2, 2) if wrong else rng.betavariate(9, 1)
            candidate, method = f"{text(2)} {' '.join(words[2:])}", "wrong" if wrong else "right"
            rows.append((dataset.pk, questions[at], candidate, label, "generated", method, score, len(words), "", "{}"))
        stored(Sample, "dataset_id question_id candidate label origin method score reference_words split extra", rows)
        datasets.append(dataset)
    return judged(datasets, times, rng)


def stored(model, columns, rows):
    from corpus.bulk import insert

    starts = range(0, len(rows), ROWS_AN_INSERT)
    return [pk for start in starts for pk in insert(model, columns, rows[start : start + ROWS_AN_INSERT])]


def judged(datasets, times, rng):
    from annotation.design import Design
    from annotation.models import Judgment
    from annotation.studies import create_study

    sets = [size * times for size in SETS]
    study = create_study(Design(name="thesis", datasets=datasets, validators=["a", "b"], simulated=True, sets=sets))
    for person in study.participants.all():
        items = study.items.exclude(set="II" if person.seat == 1 else "I")
        judgments = []
        for item, label, method in items.values_list("pk", "sample__label", "sample__method"):
            slip = rng.random()
            verdict = "doubtful" if slip < 0.003 else OPPOSITE[label] if (method == "wrong") != (slip < 0.02) else label
            judgments.append(Judgment(item_id=item, validator_id=person.validator_id, verdict=verdict))
        person.counted = len(Judgment.objects.bulk_create(judgments))
        person.save()
    return study
