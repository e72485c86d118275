"""`answerlab agreement`, on tables as people make them."""

import csv

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation.reports import preview, serving
from jobs.models import Job
from tests.annotation.reports.cast import agreement_in

LONG = "item,validator,label\n1,a,yes\n1,b,yes\n2,a,no\n2,b,no\n3,a,yes\n3,b,no\n4,a,yes\n"
KAPPA = pytest.approx(0.4)


@pytest.fixture
def read(tmp_path):
    return lambda text, *options: agreement_in(tmp_path / "labels.csv", text, *options)


@pytest.mark.parametrize(
    "text",
    [
        "item,a,b\n1,yes,yes\n2,no,no\n3,yes,no\n4,yes,\n",
        "a;b\nYES;Yes \nno;No\nyes;no\nyes;N/A\n",
        "Pilot labels\n\nID,a,b,notes\n1,1,TRUE,fine\n2,0.0,false,\n3,1,false,hard\n4,1,none,\n",
        "ticket,a,b\nx1,y,y\nx2,n,n\nx3,y,n\nx4,y,-\n",
        "Rater ID\tVerdict\tSample\nA\tcorrect\t4\nb\twrong\t3\na\tright\t3\nb\tno\t2\na\tno\t2\nb\t1\t1\na\t1\t1\n",
        LONG + "1,a,Yes\n4,b,\n",
        LONG.replace(",a,", ",z,").replace("2,b,", "2,B.,"),
        "id,a,b,when\n1,y,y,1 May\n2,n,n,2 May\n3,y,n,3 May\n4,y,,4 May\n5,,,5 May\n",
        "id,a,b,Gold label,Agree?,decision\n1,y,y,y,y,y\n2,n,n,n,y,n\n3,y,n,n,n,n\n4,y,,y,,y\n",
    ],
)
def test_every_way_of_writing_a_table_gives_one_result(read, text):
    result, clean = read(text), read(LONG)
    assert clean["cohen_kappa"]["value"] == KAPPA
    assert [result[key] for key in ("observed", "cohen_kappa", "gwet_ac1")] == [
        clean[key] for key in ("observed", "cohen_kappa", "gwet_ac1")
    ]


def test_other_scales_keep_their_categories(read):
    for scale in ("012", "tfn", ["none", "some", "all"]):
        result = read("id,a,b\n" + "".join(f"{n},{label},{label}\n" for n, label in enumerate(scale)))
        labels = result["datasets"][0]["agreement"]["with_doubts"]["labels"]
        assert [row["label"] for row in labels] == sorted(scale)


def test_marks_are_said_to_be_unordered_and_ignored_columns_are_named(read):
    notes = " ".join(read("id,a,b,final\n1,1,2,2\n2,3,3,3\n3,2,1,1\n")["notes"])
    assert "unordered categories" in notes
    assert 'Not counted as validators: "final"' in notes
    assert 'labels of their own: "yse"' in read(LONG + "4,b,yse\n")["notes"][0]


def test_doubts_are_counted_both_ways(read):
    views = read(LONG + "4,b,unsure\n")["datasets"][0]["agreement"]
    assert views["with_doubts"]["observed"]["value"] == 0.5
    assert views["without_doubts"]["cohen_kappa"]["value"] == KAPPA


def test_datasets_are_reported_apart_though_their_ids_repeat(read):
    result = read("dataset,item,a,b\nx,1,yes,yes\nx,2,no,no\ny,1,yes,no\n")
    assert [(row["name"], row["agreement"]["with_doubts"]["observed"]["value"]) for row in result["datasets"]] == [
        ("x", 1),
        ("y", 0),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LONG + "1,a,no\n", 'Row 9: "a" gave item "1" another label in row 2'),
        (LONG + ",a,no\n", "Row 9: the item is blank"),
        (LONG + "5,,no\n", "Row 9: the validator is blank"),
        ("item,a,b\n1,yes,1\n2,no,0\n3,yse,1\n", 'labels "1", "yes" may mean the same or not.* "yse"'),
        ("item,label\n1,yes\n", "no two validators"),
        ("item,validator,label\n", "holds no labels"),
        ("item,rater,opinion\n1,a,yes\n", "no column for the label"),
        ("item,a,b,school\n1,yes,no,North\n2,no,no,South\n", 'Column "school" does not hold'),
        ("item,validator,label,candidate\n1,a,yes,x\n1,b,yes,y\n", "has another candidate"),
        ("item,validator,label\n" + "".join(f"{n},a,text {n}\n" for n in range(60)), "60 different labels"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(read, text, message):
    with pytest.raises(CommandError, match=message):
        read(text)


def test_options_settle_what_is_ambiguous(read):
    assert (
        read("item,validator,label\n3,b,yes\n" + LONG.partition("\n")[2], "--keep-last")["cohen_kappa"]["value"]
        == KAPPA
    )
    assert read(LONG.replace("label", "opinion"), "--label-column", "opinion")["cohen_kappa"]["value"] == KAPPA
    assert read("a,b,school\nyes,no,North\nno,no,South\n", "--validators", "a", "b")["observed"]["value"] == 0.5


def test_the_consensus_is_written_but_never_over_the_labels(read, tmp_path):
    read(LONG, "--consensus", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["label"] for row in csv.DictReader(file)] == ["correct", "incorrect", "", "correct"]
    with pytest.raises(CommandError, match="would replace the labels"):
        read(LONG, "--consensus", tmp_path / "labels.csv")


def upload(text=LONG):
    return {"file": SimpleUploadedFile("labels.csv", text.encode())}


def test_an_upload_gives_a_page_and_files(web):
    key = web.post("/admin/agreement/", upload()).context["form"].data["upload"]
    response = web.post("/admin/agreement/", {"upload": key}, follow=True)
    assert "<b>0.40</b>" in response.text
    url = response.redirect_chain[0][0]
    assert b"Validator 1" in web.get(f"{url}download.html").getvalue()
    assert b'"tie"' in web.get(f"{url}download.csv").getvalue()
    assert "the item is blank" in web.post("/admin/agreement/", upload(LONG + ",a,no\n")).text


def test_the_page_previews_the_columns_and_lets_them_be_changed(web):
    first = web.post("/admin/agreement/", upload(LONG.replace("label", "opinion").replace(",b,", ",<b>,")))
    assert "no column for the label" in first.text
    assert '<option value="opinion">' in first.text
    choice = {"upload": first.context["form"].data["upload"], "label_column": "opinion"}
    page = web.post("/admin/agreement/", {**choice, "preview": "1"}).text
    assert "7 verdicts on 4 items, by 2 validators: &quot;a&quot;, &quot;&lt;b&gt;&quot;" in page
    assert not Job.objects.exists()
    assert "<b>0.40</b>" in web.post("/admin/agreement/", choice, follow=True).text


def test_a_validator_who_begins_below_the_previewed_rows_counts(web, monkeypatch):
    monkeypatch.setattr(preview, "ROWS_READ", 1)
    first = web.post("/admin/agreement/", upload("item,a,b\n4,yes,\n1,yes,yes\n2,no,no\n3,yes,no\n"))
    assert "Only the first" in first.text
    key = first.context["form"].data["upload"]
    assert "<b>0.40</b>" in web.post("/admin/agreement/", {"upload": key}, follow=True).text


def test_the_api_answers_a_small_file_at_once_and_a_large_one_by_a_job(api, run_jobs, monkeypatch):
    assert api.post("/api/v1/agreement", upload()).json()["cohen_kappa"]["value"] == KAPPA
    assert api.post("/api/v1/agreement", upload("nothing")).status_code == 400
    monkeypatch.setattr(serving, "SMALL_FILE_BYTES", 10)
    url = f"/api/v1/agreement/{api.post('/api/v1/agreement', upload()).json()['id']}"
    assert api.get(url).status_code == 404
    run_jobs()
    assert api.get(url).json()["cohen_kappa"]["value"] == KAPPA
    assert b"booktabs" in api.get(f"{url}/report.tex").getvalue()
