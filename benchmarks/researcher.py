"""A researcher who asks a real installation for each feature by page, by API or by command."""

import tempfile
import time
from functools import cached_property
from itertools import islice

import psutil

from tests.server import Site, wait_for

ROWS_A_FILE = 300_000


class Researcher:
    """Each method asks for one feature in one way, and returns when the result has arrived."""

    def __init__(self, site, study):
        from annotation.reports.raw import write_judgments
        from jobs.models import Worker

        self.site, self.study, self.labels = site, study, site.home / "labels.csv"
        self.datasets = {dataset.name: dataset.pk for dataset in study.datasets.all()}
        write_judgments(study, self.labels)
        for path in (self.backed_up, self.table("")):
            path.parent.mkdir(exist_ok=True)
        self.session, password = site.api(), site.password()
        site.serve()
        worker = site.spawn("worker", "cpu", "gpu", "quick")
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
        if way == "page":
            self.upload("/admin/agreement/", self.labels)
        else:
            self.post("/api/v1/agreement", {}, self.labels)
        job = finished_job()
        self.get(job.result["url"] if way == "page" else f"/api/v1/agreement/{job.pk}")

    def preview(self, way):
        self.snapshot(way, preview=True)

    def snapshot(self, way, preview=False):
        from training.snapshots.forms import SnapshotForm

        name = f"snapshot-{time.time_ns()}"
        if way == "command":
            self.site.run("snapshot", name, "--from", *self.datasets, *["--preview"] * preview)
        elif way == "api":
            self.post("/api/v1/snapshots" + "/preview" * preview, {"name": name, "datasets": list(self.datasets)})
            finished_job()
        else:
            data = {field.name: field.initial for field in SnapshotForm()}
            data |= {"name": name, "datasets": list(self.datasets.values())}
            shown = self.post("/admin/training/snapshot/new/", {**data, "preview" if preview else "create": "1"})
            if job := finished_job():
                shown = self.get(job.result["url"])
            assert "Where the rows come from" in shown.text

    def export(self, way):
        for name, pk in self.datasets.items():
            if way == "command":
                self.site.run("export", name, "--output", self.table(name))
                continue
            path = f"/admin/corpus/dataset/{pk}/export/" if way == "page" else f"/api/v1/datasets/{pk}/export"
            self.table(name).write_bytes(self.get(path).content)

    def load(self, way):
        for table in self.parts:
            name = f"loaded-{time.time_ns()}"
            if way == "command":
                self.site.run("load", table, "--name", name)
            elif way == "api":
                self.post("/api/v1/datasets", {"name": name}, table)
            else:
                self.upload("/admin/load/", table, name=name)
            finished_job()

    def draw(self, way):
        """A study of the same size as the judged one."""
        from annotation.pages.create import StudyForm

        name, people = f"study-{time.time_ns()}", ["Ana", "Ben"]
        sets = self.study.summary["datasets"][0]["sets"]
        if way == "command":
            self.site.run("study", name, "--from", *self.datasets, "--validators", *people, "--sets", *sets)
        elif way == "api":
            self.post(
                "/api/v1/studies", {"name": name, "datasets": [*self.datasets], "validators": people, "sets": sets}
            )
        else:
            data = {field.name: field.initial for field in StudyForm()} | {f"set_{n}": sets[n - 1] for n in (1, 2, 3)}
            data |= {"name": name, "datasets": list(self.datasets.values()), "validators": "\n".join(people)}
            assert "/label/" in self.post("/admin/studies/new/", data).text

    def grade(self, way):
        for table in self.parts:
            if way == "command":
                self.site.run("grade", table, "--output", self.site.home / "graded.csv")
            elif way == "api":
                self.post("/api/v1/graded-files", {}, table)
                self.get(f"/api/v1/graded-files/{finished_job().pk}")
            else:
                self.upload("/admin/grade/file/", table, model="starter")
                self.get(f"/admin/grade/{finished_job().pk}/download/")

    def backup(self, way):
        self.backed_up.unlink(missing_ok=True)
        self.site.run("backup", self.backed_up)

    def restore(self, way):
        with tempfile.TemporaryDirectory() as home, Site(home) as site:
            site.run("restore", self.backed_up)

    @property
    def backed_up(self):
        return self.site.home / "backups" / "benchmark.zip"

    def table(self, name):
        """Where `export` leaves a dataset for `load` and `grade`. Backups leave the cache out."""
        return self.site.home / "cache" / f"{name}.csv"

    @cached_property
    def parts(self):
        """The exported tables, cut to stay under the limit of a file's size."""
        parts = []
        for table in map(self.table, self.datasets):
            with table.open("rb") as file:
                header = next(file)
                while rows := list(islice(file, ROWS_A_FILE)):
                    parts.append(self.table(f"part-{len(parts)}"))
                    parts[-1].write_bytes(b"".join([header, *rows]))
        return parts

    def upload(self, path, file, **data):
        """The page previews a file, and then takes it."""
        shown = self.post(path, {}, file).text
        self.post(path, data | {"upload": shown.split('name="upload" value="')[1][:32]})

    def get(self, path):
        response = self.session.get(self.site.url + path)
        response.raise_for_status()
        return response

    def post(self, path, data, file=None):
        token = {"csrfmiddlewaretoken": self.session.cookies["csrftoken"]}
        files = file and {"file": (file.name, file.read_bytes())}
        response = self.session.post(self.site.url + path, data | token, files=files)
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
