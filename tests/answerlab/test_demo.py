import re
import signal

import pytest
import requests

from tests.server import wait_for

pytestmark = [pytest.mark.server, pytest.mark.models]

COUNTS = """
import json
from annotation.models import Judgment, Study
from corpus.models import Dataset
print(json.dumps([Dataset.objects.published().count(), Study.objects.count(), Judgment.objects.count()]))
"""


def printed(site, process, pattern):
    wait_for(lambda: process.poll() is not None or re.search(pattern, site.log.read_text()), seconds=1800)
    assert process.poll() is None, site.log.read_text()
    return re.findall(pattern, site.log.read_text())


def stop(site, process):
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0
    site.log.unlink()


def test_the_demo_goes_on_where_it_was_and_invents_no_judgments(site):
    demo = site.spawn("demo", "--port", site.port)
    printed(site, demo, "Generating answers")
    assert requests.get(f"{site.url}/admin/login/").ok
    stop(site, demo)

    links = []
    for _ in range(2):
        demo = site.spawn("demo", "--port", site.port)
        printed(site, demo, "Ctrl-C stops")
        assert "Loaded" not in site.log.read_text()
        links += printed(site, demo, r"Demo validator \d: (\S+)#(\S+)")
        for address, token in links:
            reply = requests.post(f"{address}sync", json={}, headers={"Authorization": f"Bearer {token}"})
            assert reply.json()["queue"]
        stop(site, demo)
    assert len(links) == 4
    assert site.python(COUNTS) == [3, 1, 0]


def test_the_unattended_demo_runs_every_stage_in_a_home_of_its_own(site):
    output = site.run("demo", "--unattended").stdout
    assert "Stand-in 1 (simulated) gave" in output
    assert "Graded 6 answers with demo-grader (trained on simulated verdicts" in output
    assert not (site.home / "answerlab.sqlite3").exists()
