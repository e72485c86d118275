import tests.jobs.kinds  # noqa: F401
from jobs import lifecycle
from jobs.models import Worker
from jobs.run import Run


def test_the_page_says_when_no_worker_serves_the_queue(web):
    job = lifecycle.submit("count", {"to": 1}, title="Count")
    Worker.objects.create(name="elsewhere", queues=["gpu"])
    assert "No worker is running" in web.get(job.get_absolute_url()).text
    Worker.objects.create(name="here", queues=["cpu"])
    assert "No worker is running" not in web.get(job.get_absolute_url()).text


def test_the_page_shows_progress_time_left_log_and_curves(web, monkeypatch):
    monkeypatch.setattr("jobs.run.REPORT_EVERY_SECONDS", 0)
    job = lifecycle.submit("count", {}, title="<b>Count</b>")
    run = Run(lifecycle.claim(job.pk, "worker"))
    run.progress(0, 2000, "Training")
    run.progress(500)
    run.log("<script>hello</script>")
    run.plot("training loss", 1, 0.7)
    run.plot("training loss", 2, float("nan"))
    text = web.get(job.get_absolute_url()).text
    assert "Training: 500 of 2,000, about" in text
    assert "&lt;script&gt;hello" in text
    assert "<b>Count" not in text
    assert text.count("<circle") == 1


def test_cancel_and_retry_from_the_page(web, run_jobs):
    job = lifecycle.submit("count", {"to": 2}, title="Count")
    assert "Resume" in web.post(job.get_absolute_url(), {"cancel": ""}, follow=True).text
    web.post(job.get_absolute_url(), {"retry": ""})
    run_jobs()
    assert "Counted to 2." in web.get(job.get_absolute_url()).text
    assert "Done" in web.get("/admin/jobs/job/").text


def test_cancel_and_retry_from_the_api(api, run_jobs):
    url = f"/api/v1/jobs/{lifecycle.submit('count', {'to': 2}, title='Count').pk}"
    assert api.post(f"{url}/retry").status_code == 400
    assert api.post(f"{url}/cancel").json()["status"] == "cancelled"
    assert api.post(f"{url}/retry").json()["lacks_worker"] is True
    run_jobs()
    job = api.get(url).json()
    assert (job["status"], job["log"], job["result"]["to"]) == ("done", ["0", "1"], 2)
