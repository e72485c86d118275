"""Start-up time and idle memory beside Potato, and every admin page with 10,000 and 1,000,000 samples."""

import csv
import html
import os
import random
import re
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urljoin

import psutil

from benchmarks.harness import report, seconds
from benchmarks.labelling_tools import new_session, potato
from tests.server import Site, answers, kill, wait_for

WORDS = "river council century bridge market language museum island harbour treaty valley engine the of and in"
DATASET_PAGE = "/admin/corpus/dataset/1/change/"
SEARCHES = ("absent", "harbour", "treaty+valley+engine")  # In no row, in most, and in few.
STUDIES = """
from annotation.design import Design
from annotation.simulation import simulate
from annotation.studies import create_study
from corpus.models import Dataset

both = {"datasets": [Dataset.objects.named("answers")], "validators": ["a", "b"], "simulated": True}
for participant in create_study(Design(name="sets", **both)).participants.all():
    simulate(participant, lambda sample: sample.label)
create_study(Design(name="everything", plan="pool", **both))
"""


def add_arguments(parser):
    parser.add_argument("--only", nargs="+", choices=["start", "admin"], default=["start", "admin"])
    parser.add_argument("--samples", type=int, default=1_000_000, help="in the larger installation")


def main(args):
    with tempfile.TemporaryDirectory() as folder:
        if "start" in args.only:
            start(args, Path(folder))
        if "admin" in args.only:
            admin(args, Path(folder))


def rows(count):
    """Ten candidates to a question, and a passage for each question."""
    chance, words = random.Random(0), WORDS.split()
    for number in range(count):
        if number % 10 == 0:
            sizes = {"context": 25, "question": 10, "reference": 12}
            question = {name: " ".join(chance.choices(words, k=size)) for name, size in sizes.items()}
        yield question | {"candidate": " ".join(chance.choices(words, k=10)), "label": chance.choice("01")}


def load(site, count):
    path = site.home / "answers.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, next(rows(1)))
        writer.writeheader()
        writer.writerows(rows(count))
    site.run("load", path, "--name", "answers")


def start(args, folder):
    """Each has 1,000 samples, has been started before, and has served one page when its memory is read."""
    ours, theirs = [], []
    # pip compiled the peer. Without this, our source would be compiled again at every start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with Site(folder / "start") as site:
        load(site, 1000)
        for attempt in range(4):
            began = time.perf_counter()
            server = site.spawn("start", "--port", site.port)
            wait_for(lambda: answers(f"{site.url}/admin/login/"), every=0.02)
            taken = time.perf_counter() - began
            time.sleep(2)
            # The web processes are the children of gunicorn's master, which is a child of `start`.
            web = [leaf for child in psutil.Process(server.pid).children() for leaf in child.children()]
            ours.append((taken, max(process.memory_info().rss for process in web)))
            kill(server)

            began = time.perf_counter()
            with potato(args.peers / "potato/bin/potato", folder / f"potato-{attempt}", list(rows(1000))):
                taken = time.perf_counter() - began
                time.sleep(2)
                theirs.append((taken, max(child.memory_info().rss for child in psutil.Process().children())))
    (our_time, our_size), (their_time, their_size) = (
        map(statistics.median, zip(*runs[1:], strict=True)) for runs in (ours, theirs)
    )
    report("start", our_time, their_time, "s")
    report("web-memory", our_size / 2**20, their_size / 2**20, "MiB")


def admin(args, folder):
    """Both installations have a judged Set I/II/III study, and a pool study and a snapshot of every sample."""
    with ExitStack() as stack:
        sessions = []
        for count in (10_000, args.samples):
            site = stack.enter_context(Site(folder / str(count)))
            load(site, count)
            site.python(STUDIES)
            site.run("snapshot", "frozen", "--from", "answers")
            site.serve()
            sessions.append((site.url, signed_in(site)))
            index(site, sessions[-1][1], count)
        searches = [f"{DATASET_PAGE}?show=samples&search={text}" for text in SEARCHES]
        times = {path: time_page(sessions, path) for path in [*pages(*sessions[0]), *searches]}
    for path in searches:
        report("admin-1m-search", *times[path], "ms", page=path)
    for name, key in ("admin-1m", lambda page: times[page][0]), ("admin-1m-worst-ratio", growth(times)):
        path = max(times, key=key)
        report(name, *times[path], "ms", page=path, pages=len(times))


def index(site, web, count):
    """The first look at a large dataset has a worker index it."""
    web.get(site.url + DATASET_PAGE)
    if count >= 100_000:
        worker = site.spawn("worker", "cpu")
        built = lambda: list(site.home.glob("cache/search/*/samples.sqlite3"))  # noqa: E731
        taken = seconds(lambda: wait_for(built, seconds=600))
        report("search-index", taken, None, "s", megabytes=built()[0].stat().st_size / 1e6)
        kill(worker)


def growth(times):
    return lambda page: times[page][0] / times[page][1]


def time_page(sessions, path):
    """Medians in the large installation and in the small one. They take turns, so both meet the same load."""
    taken = [
        [1000 * seconds(lambda url=url, web=web: web.get(url + path).raise_for_status()) for url, web in sessions]
        for _ in range(7)
    ]
    small, large = map(statistics.median, zip(*taken, strict=True))
    return large, small


def signed_in(site):
    web, login = new_session(), f"{site.url}/admin/login/?next=/admin/"
    web.get(login)
    form = {"username": "rosa", "password": site.password(), "csrfmiddlewaretoken": web.cookies["csrftoken"]}
    assert web.post(login, data=form).url == f"{site.url}/admin/"
    return web


def pages(url, web):
    """Every page that links lead to from the home page, with the first two of those that differ by an id."""
    waiting, shapes = ["/admin/"], {}
    for path in waiting:
        with web.get(url + path, stream=True) as response:
            if not response.ok or "html" not in response.headers["Content-Type"]:
                continue
            if "Content-Disposition" in response.headers:
                continue
            links = re.findall(r'href="((?:/admin/|\?)[^"#]*)', response.text)
        yield path
        for link in map(html.unescape, links):
            link = urljoin(path, link)
            alike = shapes.setdefault(re.sub(r"\d+", "N", link), set())
            if link not in waiting and len(alike) < 2 and path.count("?") == 0:
                alike.add(link)
                waiting.append(link)
