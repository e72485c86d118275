"""Reports, agreement files and snapshots through page, API and command, at multiples of the thesis's size."""

import json
import os
import random
import resource
import time
from itertools import product

import django
import psutil

from benchmarks.harness import report, seconds
from tests.server import Site, wait_for

# The thesis's section 4.2: two generated datasets over the same questions, and 500 judged samples of each.
QUESTIONS = 6217
DATASETS = {"positives": ("correct", 5239), "distractors": ("incorrect", 5839)}
SETS = (200, 200, 100)
OPPOSITE = {"correct": "incorrect", "incorrect": "correct"}
FEATURES, WAYS = ("report", "agreement", "preview", "snapshot"), ("page", "api", "command")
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
    with Site(os.environ["ANSWERLAB_HOME"], ANSWERLAB_WEB_PROCESSES="1") as site:
        user = User(site, study)
        for feature, way in product(args.only, args.ways):
            forget_results()
            work, used = lambda feature=feature, way=way: getattr(user, feature)(way), user.cpu_seconds()
            taken = seconds(work)
            details = {"cpu_s": user.cpu_seconds() - used}
            if feature == "report" and way != "command":
                details["again_s"] = seconds(work, 3)
            report(f"{feature}-{way}-{args.times}x", taken, None, "s", **details)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        report(f"command-memory-{args.times}x", peak / 1024, None, "MiB")


class User:
    """Each method asks for one feature in one way, and returns when the result has arrived."""

    def __init__(self, site, study):
        from annotation.reports.raw import write_judgments
        from jobs.models import Worker

        self.site, self.study, self.labels = site, study, site.home / "labels.csv"
        write_judgments(study, self.labels)
        self.session, password = site.api(), site.password()
        site.serve()
        worker = site.spawn("worker", "cpu")
        self.session.get(f"{site.url}/admin/login/")
        self.post("/admin/login/?next=/admin/", {"username": "rosa", "password": password})
        wait_for(Worker.objects.filter(name__endswith=f":{worker.pid}").exists)

    def report(self, way):
        if way == "command":
            self.site.run("report", self.study.name, "--output", self.site.home / "report.html")
            return
        path = f"/admin/studies/{self.study.pk}/report/" if way == "page" else f"/api/v1/studies/{self.study.pk}/report"
        response = self.get(path)
        if response.history or response.status_code == 202:
            finished_job()
            self.get(path)

    def agreement(self, way):
        if way == "command":
            self.site.run("agreement", self.labels, "--json")
            return
        files = {"file": (self.labels.name, self.labels.read_bytes())}
        if way == "page":
            shown = self.post("/admin/agreement/", {}, files=files).text
            self.post("/admin/agreement/", {"upload": shown.split('name="upload" value="')[1][:32]})
        else:
            self.post("/api/v1/agreement", {}, files=files)
        job = finished_job()
        self.get(job.result["url"] if way == "page" else f"/api/v1/agreement/{job.pk}")

    def preview(self, way):
        self.snapshot(way, preview=True)

    def snapshot(self, way, preview=False):
        from training.snapshots.forms import SnapshotForm

        name = f"snapshot-{time.time_ns()}"
        if way == "command":
            self.site.run("snapshot", name, "--from", *DATASETS, *["--preview"] * preview)
        elif way == "api":
            self.post("/api/v1/snapshots" + "/preview" * preview, {"name": name, "datasets": list(DATASETS)})
            finished_job()
        else:
            data = {field.name: field.initial for field in SnapshotForm()}
            data |= {"name": name, "datasets": list(self.study.datasets.values_list("pk", flat=True))}
            shown = self.post("/admin/training/snapshot/new/", {**data, "preview" if preview else "create": "1"})
            if job := finished_job():
                shown = self.get(job.result["url"])
            assert "Where the rows come from" in shown.text

    def get(self, path):
        response = self.session.get(self.site.url + path)
        response.raise_for_status()
        return response

    def post(self, path, data, **options):
        token = {"csrfmiddlewaretoken": self.session.cookies["csrftoken"]}
        response = self.session.post(self.site.url + path, data | token, **options)
        response.raise_for_status()
        return response

    def cpu_seconds(self):
        """Of the server, the worker and all finished commands."""
        me = psutil.Process()
        return sum(me.cpu_times()[2:4]) + sum(sum(child.cpu_times()[:2]) for child in me.children(recursive=True))


def finished_job():
    """Wait for the job that the last request started, if it started one."""
    from jobs.models import Job, Status

    job = Job.objects.order_by("pk").last()
    if job:
        wait_for(lambda: not Job.objects.active().exists(), seconds=3600, every=0.05)
        job.refresh_from_db()
        assert job.status == Status.DONE, job.error
    return job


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
