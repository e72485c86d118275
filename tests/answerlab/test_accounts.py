"""Researchers' accounts and their API tokens."""

import re

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from answerlab.models import ApiToken
from answerlab.tokens import issue_token
from jobs.access import is_researcher
from tests.answerlab.installation import everything

pytestmark = pytest.mark.django_db


def status_with(client, token, scheme="Bearer"):
    return client.get("/api/v1/jobs", headers={"Authorization": f"{scheme} {token}"}).status_code


def last_word(capsys, *command):
    call_command(*command)
    return capsys.readouterr().out.split()[-1]


def test_a_researcher_works_without_being_a_superuser_and_a_new_password_ends_the_old(client, capsys):
    old = last_word(capsys, "researcher", "zoë")
    assert client.post("/admin/login/", {"username": "zoë", "password": old}).url == "/admin/"
    assert client.get("/admin/load/").status_code == 200
    assert client.get("/admin/auth/user/").status_code == 403

    new = last_word(capsys, "researcher", "zoë", "--superuser")
    assert client.get("/admin/load/").status_code == 302
    user = User.objects.get()
    assert (user.check_password(old), user.check_password(new), user.is_superuser) == (False, True, True)


@pytest.mark.parametrize(("command", "message"), [("researcher", "valid username"), ("token", "no researcher named")])
def test_a_bad_name_is_one_line(command, message):
    with pytest.raises(CommandError, match=message):
        call_command(command, "two words")
    assert not User.objects.exists()


def test_an_account_added_in_the_admin_is_a_researchers(web, researcher):
    User.objects.update(is_superuser=True)
    password = "four quiet herons"
    web.post("/admin/auth/user/add/", {"username": "sam", "password1": password, "password2": password})
    sam = User.objects.get(username="sam")
    assert is_researcher(sam) and not sam.is_superuser


def test_a_token_is_shown_once_stored_hashed_and_revocable(web, client, researcher):
    shown = web.post("/admin/api/", {"name": "notebook"})
    token = re.search(r'id="new-token">([^<]+)', shown.text)[1]
    assert "no-store" in shown["Cache-Control"]
    assert token not in web.get("/admin/api/").text + everything()
    assert status_with(client, token) == status_with(client, token, "Token") == 200
    assert status_with(client, ApiToken.objects.get().digest) == 401
    assert client.get("/api/v1/jobs", {"token": token}).status_code == 401

    web.post("/admin/api/", {"revoke": ApiToken.objects.get().pk})
    assert status_with(client, token) == 401


def test_nobody_revokes_anothers_token(web, outsider):
    issue_token(outsider, "theirs")
    web.post("/admin/api/", {"revoke": ApiToken.objects.get().pk})
    assert ApiToken.objects.exists()


def test_a_token_is_worth_what_its_account_is(client, researcher, capsys):
    token = last_word(capsys, "token", "rosa")
    assert status_with(client, token) == 200
    researcher.groups.clear()
    assert status_with(client, token) == 403
    User.objects.update(is_active=False)
    assert status_with(client, token) == 401
