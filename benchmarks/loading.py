"""Loading 50,000 rows over HTTP beside Label Studio, and the memory that loading SQuAD train takes."""

import json
import os
import random
import statistics
import tempfile
from pathlib import Path

from benchmarks.harness import report, seconds
from benchmarks.peers import label_studio
from tests.server import Site, wait_for

WORDS = "a an in of the to was and were after new old town king army coast church found built large north".split()  # noqa: SIM905


def add_arguments(parser):
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--repeats", type=int, default=3)


def rows_as_json(count, seed):
    """No two rows share a passage, which is our slowest case."""
    chance = random.Random(seed)
    lengths = {"context": 120, "question": 12, "reference": 8, "candidate": 10}
    rows = [{name: " ".join(chance.choices(WORDS, k=words)) for name, words in lengths.items()} for _ in range(count)]
    return json.dumps(rows).encode()


def time_ours(site, api, body, name, count):
    """From the first byte of the upload until the job is seen to be done."""

    def load():
        job = api.post(f"{site.url}/api/v1/datasets", data={"name": name}, files={"file": ("rows.json", body)}).json()
        wait_for(lambda: api.get(job["url"]).json()["status"] not in ("queued", "running"), seconds=600)

    taken = seconds(load)
    newest = api.get(f"{site.url}/api/v1/datasets").json()["results"][0]
    assert (newest["name"], newest["sample_count"]) == (name, count)
    return taken


def time_peer(peer, body, count):
    project = peer.new_project()
    taken = seconds(
        lambda: peer.call("POST", f"{project}/import", data=body, headers={"Content-Type": "application/json"})
    )
    assert peer.call("GET", project).json()["task_number"] == count
    return taken


def measure_squad(folder, path):
    """Call this while we are small: on Linux, a child's peak is at least its parent's size."""
    with Site(folder) as site:
        site.run("datasets")
        usage = []

        def load():
            _, status, used = os.wait4(site.spawn("load", path, "--name", "squad").pid, 0)
            assert status == 0, site.log.read_text()
            usage.append(used)

        report("load-squad", seconds(load), None, "s")
        report("load-squad-memory", usage[0].ru_maxrss * 1024 / 1e6, None, "MB")


def main(args):
    with tempfile.TemporaryDirectory() as folder:
        if args.data:
            measure_squad(Path(folder, "squad"), args.data.resolve() / "squad" / "train-v1.1.json.gz")
        with Site(Path(folder, "rows")) as site, label_studio(args) as peer:
            api = site.api()
            site.serve("start")
            time_ours(site, api, rows_as_json(10, "warm"), "warm", 10)
            time_peer(peer, rows_as_json(10, "warm"), 10)
            ours, theirs = [], []
            for seed in range(args.repeats):
                body = rows_as_json(args.rows, seed)
                ours.append(time_ours(site, api, body, f"rows {seed}", args.rows))
                theirs.append(time_peer(peer, body, args.rows))
    report(
        f"load-{args.rows // 1000}k", statistics.median(ours), statistics.median(theirs), "s", peer_name="Label Studio"
    )
