from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.core import serializers
from django.utils import timezone

from annotation import invitations, people, studies
from annotation.models import Invitation, Participant, Study
from annotation.models.keys import opaque_key
from annotation.progress import progress_of
from tests.annotation.labelling.cast import Browser, browser_of, make_gold, make_pool, make_study, standings, verdict

pytestmark = pytest.mark.django_db


def test_a_mail_scanner_neither_uses_a_link_up_nor_sees_anything(client):
    study = make_study()
    ana = browser_of(study, "Ana")
    page = client.get(ana.path)

    assert b"mill" not in page.content and not page.cookies
    assert page["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert ana.sync()["state"] == "working"


def test_the_secret_is_not_stored_and_not_in_what_servers_log(settings):
    settings.PUBLIC_URL = "https://labels.example.org"
    link = invitations.invite(make_study().participants.first())
    requested, secret = link.split("#")
    assert requested.startswith("https://labels.example.org/label/") and secret not in requested
    assert secret not in serializers.serialize("json", [*Invitation.objects.all(), *Participant.objects.all()])


def test_work_resumes_on_another_device():
    study = make_study()
    laptop = browser_of(study, "Ana")
    queue = laptop.sync()["queue"]
    laptop.sync(verdict(queue[0]))
    phone = Browser(f"{laptop.path}#{laptop.token}").sync()
    assert (phone["done"], phone["queue"]) == (1, queue[1:])


@pytest.mark.parametrize("end", ["expire", "revoke"])
def test_an_ended_link_stores_nothing_and_a_new_one_takes_the_same_verdict(end):
    study = make_study()
    ana = browser_of(study, "Ana")
    sent = verdict(ana.sync()["queue"][0])
    if end == "expire":
        Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    else:
        invitations.revoke(study.participants.named("Ana"))

    assert ana.post("sync", {"verdicts": [sent]}).status_code == 401
    assert standings(study) == []
    browser_of(study, "Ana").sync(sent)
    assert standings(study) == [("correct", "counted")]


def test_a_link_opens_one_persons_work_in_one_study(client):
    study, other = make_study(), make_study(name="other")
    token = browser_of(study, "Ana").token
    for elsewhere in (browser_of(study, "Ben"), browser_of(other, "Ana")):
        assert Browser(f"{elsewhere.path}#{token}").post("sync", {}).status_code == 401
    assert client.get("/api/v1/studies", headers={"Authorization": f"Bearer {token}"}).status_code == 401


def test_wrong_links_are_throttled_without_locking_out_the_room(monkeypatch):
    monkeypatch.setattr("jobs.access.time.time", lambda: 60.0)
    ana = browser_of(make_study(), "Ana")
    statuses = [Browser(f"{ana.path}#mistyped").post("sync", {}).status_code for _ in range(31)]
    assert statuses == [401] * 30 + [429]
    assert ana.sync()["state"] == "working"


def test_nothing_is_shown_before_consent():
    study = make_study(consent="We store your verdicts.")
    ana = browser_of(study, "Ana")
    reply = ana.sync()
    assert (reply["state"], reply["items"], reply["brief"]["consent"]) == ("consent", [], "We store your verdicts.")
    assert ana.sync(consent=True)["items"]
    assert study.participants.named("Ana").consent == "We store your verdicts."


class TestOpenLink:
    @pytest.fixture(autouse=True)
    def crowd(self):
        options = {"open_link": True, "max_participants": 2, "quota": 3, "completion_code": "C0DE"}
        self.study = make_pool(validators=[], **options)
        self.door = Browser(invitations.open_link(self.study))

    def join(self, prolific_id, secret=None):
        secret = secret or opaque_key() * 2
        response = self.door.post("join", {"secret": secret, "prolific_id": prolific_id})
        return (
            Browser(f"{response.json()['path']}#{secret}") if response.status_code == 200 else response.json()["detail"]
        )

    def test_the_code_comes_only_at_the_end_of_the_capped_work(self):
        worker = self.join("5f8a1c")
        assert "completion_code" not in worker.sync()
        reply = worker.finish()
        assert (reply["done"], reply["completion_code"]) == (3, "C0DE")

    def test_whoever_sat_the_test_gets_the_code_though_the_samples_ran_out(self):
        self.study = make_pool(2, name="tested", open_link=True, completion_code="C0DE", gold=make_gold(), practice=1)
        self.door = Browser(invitations.open_link(self.study))
        worker, idler = self.join("slow"), self.join("idle")
        browser_of(self.study, "Ana").finish()
        assert worker.finish()["completion_code"] == "C0DE"
        studies.close_study(self.study)
        assert "completion_code" not in idler.sync()

    def test_looking_takes_no_place_and_a_retry_takes_one(self):
        assert self.door.post("join", {}).json()["brief"]["total"] == 3
        assert not self.study.participants.exists()
        assert self.join("", "a" * 40).path == self.join("", "a" * 40).path
        assert self.study.participants.count() == 1

    def test_knowing_a_participants_id_does_not_open_their_work(self):
        worker = self.join("5f8a1c")
        assert "already started" in self.join("5F8A1C")
        assert Browser(f"{worker.path}#{self.door.token}").post("sync", {}).status_code == 401

    def test_the_cap_holds_and_an_exclusion_frees_a_place(self):
        self.join("one"), self.join("two")
        assert "full" in self.join("three")
        assert "open link is full" in progress_of(Study.objects.get()).obstacle
        people.set_status(self.study.participants.first(), "excluded")
        assert self.join("three").sync()["state"] == "working"

    def test_a_revoked_link_admits_nobody_and_stops_nobody(self):
        worker = self.join("one")
        invitations.revoke_open_link(Study.objects.get())
        assert "withdrawn" in self.join("two")
        assert Browser(self.door.path).post("join", {}).status_code == 401
        assert worker.sync()["state"] == "working"

    def test_an_unfilled_placeholder_is_not_taken_for_a_person(self):
        assert "Open the study from Prolific" in self.join("{{%PROLIFIC_PID%}}")

    def test_the_prolific_form_keeps_the_secret_out_of_the_query(self):
        _, (_, link) = invitations.titled([(None, f"{self.door.path}#{self.door.token}")])
        assert (urlsplit(link).query, urlsplit(link).fragment) == ("PROLIFIC_PID={{%PROLIFIC_PID%}}", self.door.token)
