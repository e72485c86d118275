"""Datasets, studies and validators for the labelling tests."""

import itertools
import time
from collections import Counter
from urllib.parse import urlsplit

from django.test import Client

from annotation import invitations, studies
from annotation.design import Design
from annotation.models import Assignment, Judgment
from annotation.models.keys import opaque_key
from corpus.models import Dataset, Passage, Question, Sample

ticks = itertools.count()


def make_dataset(name="positives", size=12, label="correct", origin="generated", words=lambda n: 10 + n % 7):
    dataset = Dataset.objects.create(name=name, published=True, sample_count=size)
    text = "The mill stood by the weir. It ground rye until 1931. Then it became a school."
    passage, _ = Passage.objects.get_or_create(hash=Passage.hash_of("", text), text=text)
    references = [{"text": "It ground rye until 1931.", "offset": 28}]
    question = Question.objects.create(passage=passage, text="What did the mill do?", references=references)
    Sample.objects.bulk_create(
        Sample(
            dataset=dataset,
            question=question,
            candidate=f"It milled rye, take {next(ticks)}.",
            label=label or ("correct", "incorrect")[n % 2],
            origin=origin,
            method="back-translation" if origin == "generated" else "",
            reference_words=words(n),
            extra={"student": "Maria Lopez", "why": "Rye is what it ground."},
        )
        for n in range(size)
    )
    return dataset


def make_gold(size=20):
    return make_dataset("gold", size, label=None, origin="imported")


def make_study(size=12, name="first", **options):
    if "datasets" not in options and "picked" not in options:
        options["datasets"] = [make_dataset(f"{name} samples", size)]
    return studies.create_study(Design(name=name, **{"validators": ["Ana", "Ben"], **options}))


def make_pool(size=12, **options):
    return make_study(size, plan="pool", **options)


def verdict(item, choice="correct", **fields):
    """A verdict as the browser sends it, made just after the one before."""
    made_at = (time.time() - 3600) * 1000 + next(ticks)
    return {"item": item, "verdict": choice, "key": opaque_key(), "made_at": made_at, **fields}


class Browser:
    """Speaks to the server as the labelling screen does."""

    def __init__(self, link):
        parts = urlsplit(link)
        self.path, self.token = parts.path, parts.fragment

    def post(self, name, body):
        headers = {"Authorization": f"Bearer {self.token}"}
        return Client(enforce_csrf_checks=True).post(self.path + name, body, "application/json", headers=headers)

    def sync(self, *verdicts, **body):
        response = self.post("sync", {"verdicts": verdicts, **body})
        assert response.status_code == 200, response.content
        return response.json()

    def finish(self, decide=lambda key: "correct"):
        reply = self.sync()
        while reply["queue"]:
            reply = self.sync(*(verdict(key, decide(key)) for key in reply["queue"]))
        return reply


def browser_of(study, name):
    return Browser(invitations.invite(study.participants.named(name)))


def standings(study):
    return list(Judgment.objects.filter(item__study=study).order_by("pk").values_list("verdict", "standing"))


def assert_consistent(study):
    """Every running total equals what it stands for, and the plan is never exceeded."""
    counted = list(Judgment.objects.counted().filter(item__study=study))
    live = list(Assignment.objects.live().filter(item__study=study).select_related("item", "participant"))
    places = Counter(assignment.item_id for assignment in live)
    for item in study.items.planned():
        assert places[item.pk] + item.vacant == item.needed
        verdicts = {judgment.verdict for judgment in counted if judgment.item_id == item.pk}
        assert item.disputed == (len(verdicts) > 1 or "doubtful" in verdicts)
    judged = [assignment for assignment in live if assignment.state == "judged"]
    assert {(j.item_id, j.validator_id) for j in counted} == {
        (a.item_id, a.participant.validator_id) for a in judged if a.item.role == "sample"
    }
    for person in study.participants.all():
        assert person.counted == sum(judgment.validator_id == person.validator_id for judgment in counted)
        assert person.done == sum(a.participant == person and a.item.role in ("sample", "check") for a in judged)
