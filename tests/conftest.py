"""The cast and the fixtures that all tests share."""

import shutil

import pytest
from django.core.cache import cache
from django.test import Client
from rest_framework.test import APIClient

from answerlab.researchers import enrol
from answerlab.tokens import issue_token
from jobs.models import Job, Status
from jobs.run import execute
from tests.server import Site, running_postgres, running_redis


@pytest.fixture(autouse=True)
def home(settings, tmp_path_factory):
    """Row ids start again in each test, so folders named after them must too."""
    settings.HOME = tmp_path_factory.mktemp("home")
    cache.clear()
    return settings.HOME


@pytest.fixture
def researcher(db, django_user_model):
    user = django_user_model.objects.create_user("rosa")
    enrol(user)
    return user


@pytest.fixture
def outsider(db, django_user_model):
    """Has an account, and is no researcher."""
    return django_user_model.objects.create_user("otto")


@pytest.fixture
def web(researcher):
    """The researcher, signed in to the admin."""
    client = Client()
    client.force_login(researcher, backend="django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def api(researcher):
    """The researcher, with an API token."""
    return APIClient(headers={"Authorization": f"Bearer {issue_token(researcher, 'tests')}"})


@pytest.fixture
def run_jobs(db):
    """Do a worker's part: run all that is queued, and return the latest job."""

    def run():
        while job := Job.objects.filter(status=Status.QUEUED).order_by("pk").first():
            execute(job.pk)
        return Job.objects.top_level().latest("pk")

    return run


@pytest.fixture
def site(tmp_path):
    """A real installation in a scratch home. Nothing runs until the test starts it."""
    with Site(tmp_path / "site") as site:
        yield site


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with running_redis() as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, in which Django refuses queries unless told otherwise."""
    from playwright.sync_api import sync_playwright

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser")
        )
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    yield context.new_page()
    context.close()
