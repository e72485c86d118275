import json

import pytest
from django.core.management import CommandError, call_command

from annotation.reports.blocks import Table
from jobs.models import Job
from training.readers.layout import laid_out


def test_one_command_runs_every_reader_and_reports(wiki, nli, reranker, starter, web, api, tmp_path):
    options = {"encoder": nli, "reranker": reranker, "retriever": "links", "paragraphs": 1, "budget": 0.04}
    call_command("experiment", "wiki", output=tmp_path / "report.json", **options)
    report, job = json.loads((tmp_path / "report.json").read_text()), Job.objects.get(kind="experiment")

    assert len(report["arms"]) == 3 * 4 + 2
    assert report["train_questions"] + report["questions"] == 5
    assert report["trainings"][0]["settings"]["epochs"] == 1
    tables = {one.title: one for part in laid_out(job).sections for one in part.blocks if isinstance(one, Table)}
    original, expanded = report["trainings"][:2]
    assert tables["Loss gaps"].rows[0][5:] == [
        original["train_loss"] - original["test_loss"],
        original["test_loss"] - expanded["test_loss"],
        expanded["test_loss"] - expanded["train_loss"],
    ]
    page = web.get(job.result["url"]).text
    assert all(text in page for text in ("DistilBERT, in the paper", "41.8%", "Random span", "Loss of Reformer"))
    assert "Not clearly better than a random span" in page
    for suffix in ("html", "xlsx", "tex"):
        assert web.get(f"{job.result['url']}download.{suffix}").status_code == 200
    assert api.get(f"/api/v1/reader-reports/{job.pk}.json").status_code == 200


def test_contexts_that_were_expanded_before_loading_get_a_report(padded, reranker, web, tmp_path):
    call_command("export", "padded", output=tmp_path / "again.json")
    call_command("load", str(tmp_path / "again.json"), name="again")
    options = {"reranker": reranker, "retriever": "links", "paragraphs": 1, "budget": 0.04, "grader": "none"}
    call_command("experiment", "again", readers=["bidaf"], **options)

    job = Job.objects.get(kind="experiment")
    [table] = [one for one in laid_out(job).sections[1].blocks if "position" in one.title]
    assert len(table.rows) == 3
    assert web.get(job.result["url"]).status_code == 200


def test_the_page_and_the_api_start_it_with_the_papers_sizes(wiki, web, api):
    form = web.get("/admin/readers/experiment/").context["form"]
    values = {field.name: field.value() for field in form if field.value() is not None}
    web.post("/admin/readers/experiment/", values | {"dataset": wiki.pk, "retriever": "auto", "grader": "starter"})
    api.post("/api/v1/experiments", {"dataset": "wiki"}, format="json")

    first, second = Job.objects.filter(kind="experiment").values_list("params", flat=True)
    assert first == second
    assert (first["train_questions"], first["test_questions"], first["budget"]) == (7200, 1500, 1)


@pytest.mark.parametrize(("options", "cause"), [({"test": "wiki"}, "another one"), ({"budget": 0.0}, "budget must")])
def test_bad_options_start_nothing(wiki, options, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("experiment", "wiki", **options)
    assert not Job.objects.filter(kind="experiment").exists()
