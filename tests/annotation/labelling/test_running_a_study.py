"""The same life cycle from the admin, the command line and the API."""

import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotation.models import Judgment, Study
from annotation.pages.create import StudyForm
from tests.annotation.labelling.cast import Browser, browser_of, make_dataset, make_pool, make_study

pytestmark = pytest.mark.django_db
LINK = re.compile(r"http://[^\s\"]+/(?:label|join)/\w+/#[\w-]+")


def command(*args):
    printed = StringIO()
    call_command(*args, stdout=printed)
    return printed.getvalue()


def filled_in(**values):
    defaults = {name: field.initial for name, field in StudyForm().fields.items() if field.initial is not None}
    return defaults | {"name": "first", "datasets": [make_dataset(size=10).pk], "validators": "Ana\r\n\r\nBen"} | values


def test_the_form_previews_then_creates_and_shows_working_links(web):
    form = filled_in()
    assert "scaled down to 4/4/2" in web.post(reverse("study-create"), form | {"preview": "1"}).text
    assert not Study.objects.exists()

    links = set(LINK.findall(web.post(reverse("study-create"), form).text))
    assert [Browser(link).finish()["done"] for link in links] == [6, 6]
    page = web.get(Study.objects.get().get_absolute_url()).text
    assert "12 of 12" in page and not LINK.search(page)
    assert "already a study" in web.post(reverse("study-create"), form).text


def test_the_draw_is_previewed_before_anyone_is_named_and_not_created(web):
    form = filled_in(validators="")
    preview = web.post(reverse("study-create"), form | {"preview": "1"}).text
    assert "4 / 4 / 2" in preview and "Name 2 more validators" in preview
    assert "takes two validators" in web.post(reverse("study-create"), form).text
    assert not Study.objects.exists()


def test_the_form_makes_a_crowd_study(web):
    page = web.post(reverse("study-create"), filled_in(plan="pool", validators="", open_link="on", quota=4)).text
    assert Browser(LINK.search(page)[0]).post("join", {}).json()["brief"]["total"] == 4
    assert Study.objects.get().planned == 20


def test_the_page_pauses_replaces_and_closes(web):
    study = make_study()
    url, ana = study.get_absolute_url(), study.participants.named("Ana")
    web.post(url, {"action": "pause", "participant": ana.pk})
    assert "Nobody is working on Set I" in web.get(url, {"live": ""}).text

    cy = Browser(LINK.search(web.post(url, {"action": "replace", "participant": ana.pk, "name": "<i>Cy"}).text)[0])
    assert cy.sync()["brief"]["name"] == "<i>Cy" and "<i>Cy" not in web.get(url).text
    for action, state in [("pause", "paused"), ("close", "closed"), ("open", "working")]:
        web.post(url, {"action": action})
        assert cy.sync()["state"] == state
    assert "Replace one of them" in web.post(url, {"action": "add", "name": "Di"}, follow=True).text


def test_a_researcher_can_be_a_validator(web, researcher):
    study = make_pool()
    Browser(web.post(study.get_absolute_url(), {"action": "label"}).url).finish()
    assert set(Judgment.objects.values_list("validator__user", flat=True)) == {researcher.pk}


def test_the_settings_page_revises_the_rubric(web):
    study = make_study()
    web.post(reverse("study-settings", args=[study.pk]), {"rubric": "Be strict.", "consent": "May we?"})
    brief = browser_of(study, "Ana").sync()["brief"]
    assert (brief["rubric"], brief["rubric_version"], brief["consent"]) == ("Be strict.", 2, "May we?")


def test_a_study_with_judgments_cannot_be_deleted(web, django_capture_on_commit_callbacks):
    judged, untouched = make_study(), make_study(name="untouched")
    browser_of(judged, "Ana").finish()
    browser_of(untouched, "Ana").sync()
    urls = [reverse("admin:annotation_study_delete", args=[study.pk]) for study in (judged, untouched)]
    with django_capture_on_commit_callbacks(execute=True):
        pages = [web.post(url, {"post": "yes"}) for url in urls]
    assert "7 judgments" in pages[0].text
    assert list(Study.objects.all()) == [judged]


@pytest.mark.parametrize("large", [1, 1000])
def test_judgments_are_filtered_by_study_and_by_no_column_that_the_page_does_not_offer(web, monkeypatch, large):
    monkeypatch.setattr("annotation.admin.StudyFilter.LARGE", large)
    first, second = make_pool(2), make_pool(3, name="second")
    browser_of(first, "Ana").finish(), browser_of(second, "Ana").finish()
    url = reverse("admin:annotation_judgment_changelist")

    def listed(query):
        return len(web.get(f"{url}?{query}").context["cl"].result_list)

    assert [listed(f"study={value}&verdict__exact=correct") for value in (first.pk, second.pk, "x")] == [2, 3, 0]
    for column in ("key", "item__sample__extra", "validator__user__password"):
        assert web.get(f"{url}?{column}__startswith=a").status_code == 400


def test_lists_mark_simulated_validators(web):
    study = make_study(simulated=True)
    browser_of(study, "Ana").finish()
    judgments = f"{reverse('admin:annotation_judgment_changelist')}?study={study.pk}"
    for url in (judgments, study.get_absolute_url()):
        assert "Ana (simulated)" in web.get(url).text
    assert "7 of 14" in web.get(reverse("admin:annotation_study_changelist")).text
    assert "first" in web.get(reverse("admin:annotation_validator_changelist")).text


def test_the_commands():
    make_dataset("a", 30), make_dataset("b", 5)
    printed = command("study", "s", "--from", "a", "b", "--validators", "Ana", "Ben", "--sets", "4", "4", "2")
    assert "a: 10 of 30 samples, as sets of 4/4/2" in printed and "scaled down to 2/2/1" in printed
    ana, ben = map(Browser, LINK.findall(printed))
    ana.finish()

    command("invite", "s", "Ben", "--revoke")
    assert ben.post("sync", {}).status_code == 401
    Browser(LINK.search(command("invite", "s", "Cy", "--replace", "Ben"))[0]).finish()
    assert "s: closed, 9 of 18 judgments" in command("studies", "s", "--exclude", "Cy", "--close")
    assert command("studies") == "s: closed, 9 of 18 judgments\n"
    with pytest.raises(CommandError, match="no dataset named 'c'"):
        command("study", "t", "--from", "c", "--validators", "Ana", "Ben")


def test_judgments_made_elsewhere_make_a_closed_study_whose_validators_can_be_excluded(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("item,validator,label\n1,Ana,correct\n1,Ben,incorrect\n2,Ana,correct\n")
    assert "Imported 3 judgments of 2 samples" in command("study", "old", "--judgments", str(path))
    assert "3 of 3 judgments, 1 awaiting" in command("studies", "old")
    assert "2 of 3 judgments, 0 awaiting" in command("studies", "old", "--exclude", "Ben")
    assert "3 of 3 judgments, 1 awaiting" in command("studies", "old", "--resume", "Ben")
    with pytest.raises(CommandError, match="stays closed"):
        command("studies", "old", "--reopen")


def test_the_api(api):
    make_dataset("a", 10)
    design = {"name": "s", "datasets": ["a"], "validators": ["Ana", "Ben"], "plan": "pool", "overlap": 2}
    assert api.post("/api/v1/studies/preview", design, format="json").json()["judgments"] == 20
    created = api.post("/api/v1/studies", design, format="json").json()
    url = f"/api/v1/studies/{created['id']}"
    ana = Browser(created["links"][0]["url"])
    ana.finish()

    first = api.get(url).json()["progress"]["validators"][0]
    assert (first["name"], first["judged"]) == ("Ana", 10)
    assert api.put(f"{url}/validators/{first['id']}", {"status": "excluded"}).json()["judged"] == 0
    assert api.delete(f"{url}/validators/{first['id']}/links").status_code == 204
    assert ana.post("sync", {}).status_code == 401
    Browser(api.post(f"{url}/validators", {"name": "Cy"}).json()["url"]).finish()
    assert Browser(api.post(f"{url}/open-link").json()["url"]).post("join", {}).status_code == 200

    assert api.patch(url, {"state": "closed", "lease_minutes": 0}, format="json").status_code == 400
    assert api.get(url).json()["state"] == "open"
    changed = api.patch(url, {"state": "closed", "rubric": "Be strict."}, format="json").json()
    assert (changed["state"], changed["rubric"], changed["judged"]) == ("closed", "Be strict.", 10)
    assert [study["name"] for study in api.get("/api/v1/studies").json()["results"]] == ["s"]
    assert api.post("/api/v1/studies", design, format="json").status_code == 400
