"""Several server processes, many validators at once, on both databases."""

import sqlite3
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.annotation.labelling.cast import verdict
from tests.server import Site

pytestmark = pytest.mark.server

STORED = """
import json
from annotation.models import Judgment, Study
from tests.annotation.labelling.cast import assert_consistent
for study in Study.objects.all():
    assert_consistent(study)
print(json.dumps(list(Judgment.objects.filter(item__study=%d).values_list("key", "item", "validator", "standing"))))
"""


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def site(request, tmp_path_factory):
    database = (
        {"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if request.param == "postgres" else {}
    )
    with Site(tmp_path_factory.mktemp("site"), ANSWERLAB_WEB_PROCESSES="4", **database) as site:
        site.python("from tests.annotation.labelling.cast import *; make_dataset('samples', 120); make_gold()")
        site.serve()
        site.researcher = site.api()
        yield site


def create(site, **design):
    design = {"datasets": ["samples"], "plan": "pool", **design}
    study = site.researcher.post(f"{site.url}/api/v1/studies", json=design).json()
    return study, f"{site.url}/api/v1/studies/{study['id']}"


def post(link, name, **body):
    address, token = link.split("#")
    return requests.post(address + name, json=body, headers={"Authorization": f"Bearer {token}"}, timeout=60)


def work(link):
    """Judge until nothing is left, sending every verdict twice at once. Returns their keys."""
    sent, reply = [], post(link, "sync").json()
    with ThreadPoolExecutor(2) as twice:
        while reply["queue"]:
            batch = [verdict(key, ("correct", "incorrect")[len(sent) % 2]) for key in reply["queue"][:3]]
            responses = list(twice.map(lambda verdicts: post(link, "sync", verdicts=verdicts), [batch, batch]))
            assert [response.status_code for response in responses] == [200, 200]
            sent += [entry["key"] for entry in batch]
            reply = responses[-1].json()
    return sent


def test_exactly_k_people_judge_each_sample_while_a_researcher_excludes_one(site):
    gold = {"gold": "gold", "practice": 1, "checks": 3}
    study, url = create(site, name="race", validators=list("ABCDEFGH"), overlap=3, **gold)
    links = [link["url"] for link in study["links"]]
    first = study["progress"]["validators"][0]["id"]
    with ThreadPoolExecutor(8) as pool:
        working = pool.map(work, links)
        while site.researcher.get(url).json()["judged"] < 60:
            time.sleep(0.05)
        assert site.researcher.put(f"{url}/validators/{first}", json={"status": "excluded"}).ok
        sent = [key for keys in working for key in keys]
    sent += [key for link in links for key in work(link)]  # what was given back after they stopped

    stored = site.python(STORED % study["id"])
    assert sorted(key for key, *_ in stored) == sorted(sent)
    judges = {(item, validator) for _, item, validator, standing in stored if standing == "counted"}
    assert Counter(Counter(item for item, _ in judges).values()) == {3: 120}


def test_a_rush_on_the_open_link_admits_exactly_the_cap(site):
    study, url = create(site, name="rush", open_link=True, max_participants=5)
    link = study["links"][0]["url"]
    with ThreadPoolExecutor(16) as pool:
        joins = pool.map(lambda n: post(link, "join", secret=f"{n:040x}", prolific_id=f"p{n // 2}"), range(16))
    assert Counter(response.status_code for response in joins) == {200: 5, 400: 11}
    assert len(site.researcher.get(url).json()["progress"]["validators"]) == 5


def test_history_and_rulings_work_on_this_database(site):
    study, url = create(site, name="rulings", validators=["A", "B"], overlap=2, samples=2)
    for link, choice in zip(study["links"], ["correct", "incorrect"], strict=True):
        queue = post(link["url"], "sync").json()["queue"]
        post(link["url"], "sync", verdicts=[verdict(key, choice) for key in queue])
    assert len(post(link["url"], "history", before=time.time() * 1000).json()["answers"]) == 2

    def rule(choice):
        return requests.post(f"{url}/rulings", {"item": queue[0], "verdict": choice}, headers=site.researcher.headers)

    with ThreadPoolExecutor(4) as pool:
        assert {response.status_code for response in pool.map(rule, ["correct", "incorrect"] * 2)} == {201}
    assert [dispute["key"] for dispute in site.researcher.get(f"{url}/disputes").json()["results"]] == queue[1:]


@pytest.mark.parametrize("site", ["sqlite"], indirect=True)
def test_a_verdict_waits_for_another_writer_and_is_not_told_that_the_database_is_locked(site):
    link = create(site, name="locked", validators=["A"])[0]["links"][0]["url"]
    item = post(link, "sync").json()["queue"][0]
    writer = sqlite3.connect(site.home / "answerlab.sqlite3")
    writer.execute("BEGIN IMMEDIATE")
    with ThreadPoolExecutor(1) as pool:
        response = pool.submit(post, link, "sync", verdicts=[verdict(item)])
        time.sleep(1)
        assert not response.done()
        writer.close()
    assert response.result().json()["done"] == 1
