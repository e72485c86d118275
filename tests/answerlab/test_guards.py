"""Throttles, limits on requests, and what the web refuses to read."""

import socket
from select import select

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import OperationalError
from django.test import Client
from rest_framework.throttling import UserRateThrottle

from answerlab.api import STRANGERS_A_MINUTE
from answerlab.researchers import set_up_researcher
from jobs.models import Job
from tests.training.snapshots.cast import make_dataset, make_questions

pytestmark = pytest.mark.django_db


def sign_in(client, name, password, **meta):
    return client.post("/admin/login/", {"username": name, "password": password}, **meta).status_code


def test_guessing_passwords_locks_out_the_address_and_no_other(client, settings, capsys):
    password = set_up_researcher("rosa")
    for guess in range(settings.AXES_FAILURE_LIMIT):
        # Neither another name nor a made-up header is a fresh start.
        sign_in(client, ("rosa", "sam")[guess % 2], "guess", HTTP_X_FORWARDED_FOR=f"192.0.2.{guess}")
    assert sign_in(client, "rosa", password) == 429
    assert sign_in(client, "rosa", password, REMOTE_ADDR="192.0.2.99") == 302

    call_command("researcher", "rosa")
    assert sign_in(client, "rosa", capsys.readouterr().out.split()[-1]) == 302


def test_behind_a_proxy_the_address_is_the_one_that_the_proxy_saw(client, settings):
    settings.BEHIND_PROXY = True
    password = set_up_researcher("rosa")
    for guess in range(settings.AXES_FAILURE_LIMIT):
        sign_in(client, "rosa", "guess", HTTP_X_FORWARDED_FOR=f"198.51.100.{guess}, 192.0.2.1")
    assert sign_in(client, "rosa", password, HTTP_X_FORWARDED_FOR="192.0.2.1") == 429
    assert sign_in(client, "rosa", password, HTTP_X_FORWARDED_FOR="192.0.2.1, 192.0.2.2") == 302


def test_guessed_tokens_are_throttled_and_good_ones_go_on(client, api, monkeypatch):
    monkeypatch.setattr("jobs.access.time.time", lambda: 60.0)
    guesses = [client.get("/api/v1/jobs", headers={"Authorization": f"Bearer {n}"}) for n in range(40)]
    assert [guess.status_code for guess in guesses] == [401] * STRANGERS_A_MINUTE + [429] * (40 - STRANGERS_A_MINUTE)
    assert guesses[-1]["Retry-After"] == "60"
    assert api.get("/api/v1/jobs").status_code == 200


def test_a_researchers_requests_are_throttled(api, monkeypatch):
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", "2/hour")
    assert [api.get("/api/v1/jobs").status_code for _ in range(3)] == [200, 200, 429]


def test_only_a_researcher_can_make_the_server_hold_a_large_file(web, api):
    def upload():
        return {"name": "big", "file": SimpleUploadedFile("big.csv", b"reference,candidate\n" + b"a,b\n" * 50_000)}

    stranger = Client(enforce_csrf_checks=True)
    stranger.get("/admin/login/")
    assert stranger.post("/admin/login/", upload()).status_code == 400
    assert web.post("/admin/load/", upload()).status_code == 200
    assert api.post("/api/v1/datasets", upload()).status_code == 202


@pytest.mark.parametrize(("body", "cause"), [("[" * 100_000, "nested too deeply"), (" " * 3_000_000, "may hold")])
def test_a_huge_or_deep_request_is_refused_with_its_cause(api, body, cause):
    response = api.post("/api/v1/studies", body, content_type="application/json")
    assert response.status_code == 400
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("datasets", {"name": "new"}, "hub"),
        ("generations", {"dataset": "d", "generator": "back-translation", "name": "new", "min_words": 1}, "model"),
        ("expansions", {"dataset": "d", "name": "new"}, "model"),
        ("models", {"data": ["d"], "name": "new"}, "model"),
        ("evaluations", {"data": "d"}, "model"),
        ("grade", {"reference": "a", "candidate": "b"}, "model"),
    ],
)
def test_the_api_reads_no_path_and_no_url(api, tmp_path, path, body, field):
    make_dataset("d", make_questions(12))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/model"
        for place in (str(tmp_path), tmp_path.as_uri(), "tests/answerlab", url):
            response = api.post(f"/api/v1/{path}", body | {field: place}, format="json")
            assert response.status_code == 400
            assert "hub" in response.text or place in response.text
        assert select([listener], [], [], 0)[0] == []
    assert not Job.objects.exists()


def test_a_failing_database_is_a_plain_message_that_invites_a_retry(web, monkeypatch):
    def fail(*args, **kwargs):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr("answerlab.token_page.issue_token", fail)
    web.raise_request_exception = False
    response = web.post("/admin/api/", {"name": "notebook"})
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert "disk is full" in response.text
