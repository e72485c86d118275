"""An installation to break, and a crowd of validators who go on labelling meanwhile."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import requests

from tests.annotation.labelling.cast import verdict
from tests.server import Site, wait_for

STUDY = """
import json
from annotation.invitations import invite
from tests.annotation.labelling.cast import make_pool
study = make_pool(2000, validators=[f"V{{n}}" for n in range({size})], overlap=min(5, {size}))
print(json.dumps([invite(person) for person in study.participants.all()]))
"""
STORED = """
import json
from annotation.models import Judgment, Study
from tests.annotation.labelling.cast import assert_consistent
assert_consistent(Study.objects.get())
print(json.dumps(list(Judgment.objects.values_list("key", "item__key", "verdict"))))
"""
# As if the time after which a silent job is taken for dead had passed.
WAIT_OUT = """
from django.db.models import F
from datetime import timedelta
from jobs.models import Job
Job.objects.filter(status="running").update(heartbeat_at=F("heartbeat_at") - timedelta(days=1))
"""


class Rig(Site):
    def __init__(self, home, **env):
        super().__init__(home, program=(sys.executable, "-m", "tests.faults.program"), OMP_NUM_THREADS="1", **env)
        self.client = self.api()

    def submit(self, kind, **params):
        """Return the id of a new job of one of the tests' own kinds."""
        return self.python(f"from jobs.lifecycle import submit; print(submit({kind!r}, {params}, title='x').pk)")

    def call(self, path, **options):
        response = self.client.request("POST" if options else "GET", f"{self.url}/api/v1/{path}", **options)
        assert response.ok, response.text
        return response.json()

    def job(self, pk, condition=lambda job: True):
        """The job as the API shows it, once that meets the condition."""

        def check():
            with suppress(requests.ConnectionError):
                response = self.client.get(f"{self.url}/api/v1/jobs/{pk}")
                return response.ok and condition(job := response.json()) and job

        return wait_for(check, seconds=240, every=0.25)

    def finished(self, pk):
        job = self.job(pk, lambda job: job["finished_at"])
        assert job["status"] == "done", job
        return job

    def go_on(self):
        """Let `count` jobs pass their `hold_at`."""
        (self.home / "go on").touch()

    def wait_out_the_dead(self):
        self.python(WAIT_OUT)


def counted(job):
    """What a `count` job logged, without the notes on its troubles."""
    return [line for line in job["log"] if not line.startswith(("The worker", "Traceback"))]


def up_to(count):
    return [str(number) for number in range(count)]


class Crowd:
    """Like the labelling screen, each validator sends a verdict again until the server confirms it."""

    def __init__(self):
        self.confirmed, self.failures = [], []
        self.leaving, self.abandoned = threading.Event(), threading.Event()

    def label(self, link):
        address, _, token = link.partition("#")
        session, unsent = requests.Session(), []
        session.headers["Authorization"] = f"Bearer {token}"
        while not self.abandoned.wait(0.25):
            try:
                response = session.post(f"{address}sync", json={"verdicts": unsent}, timeout=60)
                response.raise_for_status()
            except requests.RequestException as error:
                self.failures.append(error)
                continue
            reply = response.json()
            assert not reply["refused"]
            self.confirmed += [[sent["key"], sent["item"], sent["verdict"]] for sent in unsent]
            if self.leaving.is_set():
                return
            unsent = [verdict(key, ("correct", "incorrect")[len(self.confirmed) % 2]) for key in reply["queue"][:1]]
        raise AssertionError("a verdict was never confirmed")

    def works(self, more=30):
        goal = len(self.confirmed) + more
        wait_for(lambda: len(self.confirmed) >= goal)

    def is_turned_away(self):
        wait_for(lambda: len(self.failures) >= 5)


@contextmanager
def labelling(site, size=5):
    """People label throughout the block. In the end, what is stored must be what they were told is stored."""
    links, crowd = site.python(STUDY.format(size=size)), Crowd()
    with ThreadPoolExecutor(size) as pool:
        people = [pool.submit(crowd.label, link) for link in links]
        try:
            crowd.works(2 * size)
            yield crowd
            crowd.works(2 * size)
            crowd.leaving.set()
            for person in people:
                person.result(timeout=120)
        finally:
            crowd.abandoned.set()
    assert sorted(site.python(STORED)) == sorted(crowd.confirmed)
