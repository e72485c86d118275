from django.core.files.uploadedfile import SimpleUploadedFile

from jobs.models import Job
from tests.corpus.sources import SAMPLES


def test_load_read_export_and_delete(api, run_jobs):
    file = SimpleUploadedFile("marks.csv", b"reference,Antwort,mark\n" + b"a,b,4\n" * 101)
    started = api.post(
        "/api/v1/datasets", {"name": "marks", "file": file, "candidate_column": "Antwort", "pass_mark": 3}
    )
    assert started.status_code == 202
    url = f"/api/v1/datasets/{run_jobs().result['dataset']}"
    assert api.get(url).json()["correct_count"] == 101

    first = api.get(f"{url}/samples").json()
    (last,) = api.get(first["next"]).json()["results"]
    assert (last["candidate"], last["question"]["references"]) == ("b", [{"text": "a", "offset": None}])
    assert len(api.get(f"{url}/questions").json()["results"]) == 1
    assert api.get(f"{url}/export?format=jsonl").getvalue().count(b"\n") == 101
    assert api.get(f"{url}/export?format=pdf").status_code == 400

    assert api.delete(url).status_code == 202
    assert api.get(url).status_code == 404


def test_a_source_is_an_upload_or_a_hub_name(api, save):
    path = str(save(SAMPLES))
    for source in ({}, {"hub": path}, {"file": path}):
        assert api.post("/api/v1/datasets", {"name": "quiz", **source}, format="json").status_code == 400
    assert not Job.objects.exists()
    assert api.post("/api/v1/datasets", {"name": "quiz", "hub": "hf:owner/name"}, format="json").status_code == 202
