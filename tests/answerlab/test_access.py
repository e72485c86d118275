"""Every route, with every method, as every role."""

import re
from typing import NamedTuple

import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver
from django.utils.regex_helper import normalize
from django.utils.timezone import now

from annotation import invitations, rulings
from annotation.judging import Submission
from annotation.models import Judgment, Ruling
from answerlab.tokens import issue_token
from tests.annotation.labelling.cast import browser_of, make_pool
from tests.answerlab.routes import EVERYONE, admitted
from tests.training.snapshots.cast import freeze, make_dataset, make_questions

METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")


class Route(NamedTuple):
    name: str
    path: str  # With %(name)s for each argument.


def routes(patterns=None, regex="", pattern="/", namespace=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        regex_here, pattern_here = regex + each.pattern.regex.pattern.removeprefix("^"), pattern + str(each.pattern)
        if hasattr(each, "url_patterns"):
            inner = f"{namespace}{each.namespace}:" if each.namespace else namespace
            yield from routes(each.url_patterns, regex_here, pattern_here, inner)
        else:
            yield Route(namespace + each.name if each.name else pattern_here, "/" + normalize(regex_here)[0][0])


class World:
    """One of everything, so that a route has something to give away, and the headers of each role."""

    def __init__(self, researcher):
        self.study, other = make_pool(4), make_pool(4, name="second")
        self.ana = self.study.participants.named("Ana")
        validator = browser_of(self.study, "Ana")
        validator.finish()
        dataset = make_dataset("d", make_questions(12))[0].dataset
        snapshot = freeze("s", ["d"])
        judgment = Judgment.objects.first()
        rulings.rule(
            self.study, researcher, Submission(item=judgment.item.key, verdict="correct", key="k", made_at=now())
        )
        self.things = {
            "dataset": dataset,
            "snapshot": snapshot,
            "job": snapshot.job,
            "studies|study": self.study,
            "validator": self.ana.validator,
            "judgment": judgment,
            "ruling": Ruling.objects.get(),
            "user": researcher,
        }
        self.headers = {
            "anonymous": {},
            "validator": bearer(validator.token),
            "validator of another study": bearer(browser_of(other, "Ana").token),
            "newcomer": bearer(invitations.open_link(self.study).partition("#")[2]),
            "former researcher": signed_in(former := User.objects.create_user("fay", is_staff=True))
            | bearer(issue_token(former, "old")),
            "researcher": signed_in(researcher),
            "researcher's token": bearer(issue_token(researcher, "tests")),
            "superuser": signed_in(User.objects.create_superuser("root")),
        }

    def path_of(self, route):
        pk = next((thing.pk for word, thing in self.things.items() if re.search(rf"/({word})s?/", route.path)), 1)
        key = self.study.key if route.path.startswith("/join/") else self.ana.key
        arguments = dict.fromkeys(re.findall(r"%\((\w+)\)s", route.path), pk)
        arguments |= {"key": key, "suffix": "csv", "app_label": "corpus", "url": "nothing/"}
        return route.path % (arguments | {"validator_id": self.ana.validator_id})


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def signed_in(user):
    client = Client()
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return {"Cookie": f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"}


def attempt(client, method, path, headers):
    """Return the response, and whether the request wrote anything. What it wrote is undone."""
    cache.clear()
    client.cookies.clear()
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = client.generic(method, path, "{}", "application/json", headers=headers)
        wrote = any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries)
        transaction.set_rollback(True)
    return response, wrote


def is_refusal(response):
    return response.status_code in (401, 403, 405) or response.get("Location", "").startswith("/admin/login/")


@pytest.fixture
def world(researcher):
    return World(researcher)


def test_every_route_is_listed():
    unknown = {route.name for route in routes()} - admitted().keys()
    assert not unknown, "Say in tests/answerlab/routes.py who may use these."


@pytest.mark.parametrize("role", sorted(EVERYONE))
def test_a_role_gets_in_only_where_it_is_listed(role, world):
    client, table, faults = Client(raise_request_exception=False), admitted(), []
    for route in routes():
        path, answered = world.path_of(route), False
        for method in METHODS:
            response, wrote = attempt(client, method, path, world.headers[role])
            answered |= not is_refusal(response)
            got_in = wrote or not is_refusal(response)
            if response.status_code >= 500 or (got_in and role not in table.get(route.name, ())):
                faults.append(f"{method} {path} ({route.name}) gave {response.status_code}")
        if not answered and role in table.get(route.name, ()):
            faults.append(f"{path} ({route.name}) refused every method")
    assert not faults, "\n".join(faults)


def test_another_site_cannot_post_with_a_researchers_cookie(world):
    client, table = Client(enforce_csrf_checks=True), admitted()
    for route in routes():
        if "anonymous" not in table.get(route.name, ()):
            response, wrote = attempt(client, "POST", world.path_of(route), world.headers["superuser"])
            assert is_refusal(response) and not wrote, route.name
