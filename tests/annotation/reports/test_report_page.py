import pytest

from annotation import judging
from annotation.models import Ruling
from annotation.reports import serving
from jobs.models import Job
from tests.annotation.reports.cast import judge, judged_study, make_dataset, make_study


@pytest.fixture
def study(db):
    return judged_study()


@pytest.fixture
def large(study, monkeypatch):
    monkeypatch.setattr(serving, "SMALL_JUDGMENTS", 10)
    return study


def observed(response):
    return response.json()["datasets"][0]["agreement"]["with_doubts"]["observed"]["value"]


def test_the_page_shows_the_table_and_needs_no_worker(web, study):
    page = web.get(f"/admin/studies/{study.pk}/report/?width=0.2").text
    for expected in ("Generated wrong", "Cohen&#x27;s kappa", "<b>80.0%</b>", "Ben Okri: incorrect", "width of 0.2"):
        assert expected in page
    assert not Job.objects.exists()


@pytest.mark.parametrize("suffix", ["html", "xlsx", "csv", "json", "tex"])
def test_every_format_downloads_from_the_page_and_the_api(web, api, study, suffix):
    for response in (
        web.get(f"/admin/studies/{study.pk}/report/download.{suffix}"),
        api.get(f"/api/v1/studies/{study.pk}/report.{suffix}", headers={"Accept": "text/csv"}),
    ):
        assert response["Content-Disposition"].endswith(f'.{suffix}"')
        assert suffix == "xlsx" or b"Validator 2" in response.getvalue()


def test_the_api_gives_pseudonyms_and_refuses_nonsense(api, study):
    url = f"/api/v1/studies/{study.pk}/report"
    assert "Okri" not in api.get(url).text
    assert "Okri" in api.get(url, {"names": "true"}).text
    assert [api.get(url + rest).status_code for rest in ("?width=7", "?width=x", ".pdf")] == [400, 400, 404]


@pytest.mark.parametrize("small", [10, 1000])
def test_the_consensus_method_can_be_chosen(web, api, run_jobs, monkeypatch, small):
    monkeypatch.setattr(serving, "SMALL_JUDGMENTS", small)
    study = make_study(make_dataset("positives", 10), validators=("Ana", "Ben", "Cy"), plan="pool", overlap=3)
    for name in ("Ana", "Ben", "Cy"):
        judge(study, name, lambda item, name=name: "incorrect" if name == "Cy" and item.position < 4 else "correct")
    for method, counts in (("dawid-skene", {"dawid-skene": 3, "majority": 7}), ("majority", {"majority": 10})):
        url = f"/api/v1/studies/{study.pk}/report?method={method}"
        if api.get(url).status_code == 202:
            run_jobs()
        assert api.get(url).json()["consensus"] == counts
        page = web.get(f"/admin/studies/{study.pk}/report/?method={method}").text
        assert ("By Dawid-Skene" in page) == (method == "dawid-skene")


def test_outsiders_see_nothing(client, outsider, study):
    client.force_login(outsider, backend="django.contrib.auth.backends.ModelBackend")
    for url in ("/admin/studies/%d/report/", "/admin/studies/%d/report/download.csv", "/api/v1/studies/%d/report.csv"):
        assert client.get(url % study.pk).status_code == 403


def test_a_large_study_is_computed_once_by_a_job(web, api, large, run_jobs, django_assert_max_num_queries):
    url = f"/admin/studies/{large.pk}/report/"
    assert web.get(url).url == Job.objects.get().get_absolute_url()
    assert api.get(f"/api/v1/studies/{large.pk}/report").status_code == 202
    assert run_jobs().result["url"] == url
    with django_assert_max_num_queries(20) as queries:
        assert "<b>80.0%</b>" in web.get(url).text
    assert not [query for query in queries if "annotation_judgment" in query["sql"]]
    assert Job.objects.count() == 1


def test_a_changed_verdict_outdates_a_stored_report(web, api, large, run_jobs):
    url = f"/api/v1/studies/{large.pk}/report"
    api.get(url)
    run_jobs()
    ben = large.participants.get(seat=2)
    judging.exchange(ben.pk, large.pk, [judging.Submission(large.items.get(position=5).key, "correct")])
    assert api.get(url).status_code == 202
    assert observed(api.get(url, {"outdated": "true"})) == pytest.approx(24 / 30)
    assert "has changed since" in web.get(f"/admin/studies/{large.pk}/report/").text
    run_jobs()
    assert observed(api.get(url)) == pytest.approx(25 / 30)

    Ruling.objects.create(study=large, sample=large.items.get(position=10).sample, verdict="correct")
    assert api.get(url).status_code == 202
