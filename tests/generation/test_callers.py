"""The admin, the command and the API."""

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from corpus.models import Dataset
from generation.generators import GENERATORS
from jobs.models import Job

pytestmark = pytest.mark.usefixtures("scripted")


def form(mills, **fields):
    return {"dataset": mills.pk, "generator": "contrast", "contrast.edits": "number", **fields}


def test_the_form_offers_every_generator_with_its_settings(web, mills):
    page = web.get(reverse("generate")).text
    assert len(GENERATORS) == 7
    for name, generator in GENERATORS.items():
        assert f'name="generator" value="{name}"' in page
        assert all(f'name="{name}.{setting.name}"' in page for setting in generator.settings)


def test_the_admin_generates_and_shows_the_funnel_with_text_as_text(web, mills, run_jobs):
    web.post(reverse("generate"), form(mills, **{"bdg.branches": 999}))
    page = web.get(run_jobs().result["url"]).text
    assert "Screening of mills-contrast" in page
    assert "&lt;b&gt;farmers&lt;/b&gt; brought <mark>101</mark> sacks" in page
    assert "<b>farmers" not in page


def test_a_preview_comes_back_with_the_form_as_it_was(web, mills, run_jobs):
    url = web.post(reverse("generate"), form(mills, preview="", seed=9)).url
    run_jobs()
    response = web.get(url)
    assert "Kept samples for 6 of 6 questions" in response.text
    assert (response.context["form"]["seed"].value(), response.context["form"]["contrast.edits"].value()) == (
        9,
        "number",
    )


def test_the_form_names_a_bad_setting(web, mills):
    assert "edits takes entity" in web.post(reverse("generate"), form(mills, **{"contrast.edits": "typo"})).text


def test_only_researchers_generate(client, outsider, mills):
    client.force_login(outsider, backend="django.contrib.auth.backends.ModelBackend")
    assert client.post(reverse("generate"), form(mills)).status_code in (302, 403)
    assert client.post("/api/v1/generations", {}).status_code in (401, 403)
    assert not Job.objects.filter(kind="generate").exists()


def test_the_command_prints_the_funnel(mills, capsys):
    call_command("generate", "mills", "--generator", "contrast", "--name", "wrong", "--limit", "3")
    assert "for 3 of 3 questions" in capsys.readouterr().out
    assert Dataset.objects.named("wrong").sample_count == 3


def test_the_command_previews_or_needs_a_name(mills, capsys):
    call_command("generate", "mills", "--generator", "contrast", "--preview", "--limit", "2")
    assert capsys.readouterr().out.count("Candidate: ") == 2
    with pytest.raises(CommandError, match="--name"):
        call_command("generate", "mills", "--generator", "contrast")


def test_the_api_lists_previews_and_generates(api, mills, run_jobs):
    listed = {one["name"]: one for one in api.get("/api/v1/generators").json()}
    assert listed["contrast"]["claims"] == "incorrect"
    assert "edits" in [setting["name"] for setting in listed["contrast"]["settings"]]

    order = {"dataset": "mills", "generator": "contrast", "limit": 2, "settings": {"edits": ["number"]}}
    assert api.post("/api/v1/generations/preview", order, format="json").status_code == 202
    shown = {sample["candidate"] for sample in run_jobs().result["samples"]}
    assert api.post("/api/v1/generations", order | {"name": "wrong"}, format="json").status_code == 202
    run_jobs()
    assert set(Dataset.objects.named("wrong").samples.values_list("candidate", flat=True)) == shown


@pytest.mark.parametrize(
    "order", [{"edits": "number"}, {"settings": {"from_web": False}}, {"dataset": "none"}, {"model": "/etc"}]
)
def test_the_api_refuses_what_it_does_not_know(api, mills, order):
    order = {"dataset": "mills", "generator": "contrast", "name": "wrong"} | order
    assert api.post("/api/v1/generations", order, format="json").status_code == 400


def test_the_api_refuses_a_body_that_is_no_object(api):
    assert api.post("/api/v1/generations", [1], format="json").status_code == 400
