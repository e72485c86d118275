import pytest

pytestmark = pytest.mark.usefixtures("starter")

ONE = {"question": "What is cold?", "reference": "water", "candidate": "blue water"}


def post(api, data):
    return api.post("/api/v1/grade", data, format="json")


def test_one_answer_names_its_grader(api):
    body = post(api, ONE).json()
    assert (body["grader"], body["caveats"]) == ("starter", ["uncalibrated"])
    assert body["verdict"] == ("correct" if body["probability"] >= 0.5 else "incorrect")


def test_a_batch_keeps_its_order(api):
    answers = [{"reference": ["ice", 42], "candidate": 42}, ONE, ONE | {"candidate": None}]
    same, scored, empty = post(api, {"answers": answers}).json()["results"]
    assert (same["probability"], empty["probability"], empty["reason"]) == (1, 0, "empty")
    assert scored["probability"] == pytest.approx(post(api, ONE).json()["probability"], abs=0.002)
    assert post(api, answers).json()["results"] == [same, scored, empty]


def test_another_reference_never_lowers_the_probability(api):
    alone = [post(api, ONE | {"reference": text}).json()["probability"] for text in ("water", "red heat")]
    together = post(api, ONE | {"reference": ["red heat", "water"]}).json()["probability"]
    assert together == pytest.approx(max(alone), abs=0.002)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"candidate": "x"}, "no reference"),
        ({"reference": "x"}, "required"),
        (ONE | {"candidate": "x" * 20_001}, "over the limit"),
        (ONE | {"model": "google/flan-t5-base"}, "no grader named"),
        ({"answers": [ONE] * 501}, "no more than 500"),
        ({"answers": [ONE | {"context": "x" * 100_000}] * 21}, "Send more as a file"),
        ("text", "Expected a dictionary"),
    ],
)
def test_bad_requests_name_their_cause(api, data, message):
    response = post(api, data)
    assert response.status_code == 400
    assert message in response.text


def test_only_researchers_grade(client, outsider):
    assert client.post("/api/v1/grade", ONE, content_type="application/json").status_code == 401
    client.force_login(outsider, backend="django.contrib.auth.backends.ModelBackend")
    assert client.post("/api/v1/grade", ONE, content_type="application/json").status_code == 403
