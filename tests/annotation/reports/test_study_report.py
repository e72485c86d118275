import pytest

from annotation import judging, people
from annotation.models import Participant, Ruling
from annotation.reports.studies import study_report
from tests.annotation.reports.cast import OPPOSITE, command, judge, judged_study, make_dataset, make_study

pytestmark = pytest.mark.django_db

# Generated correct, generated wrong and doubtful in Sets I, II and III of the thesis's tables 4.2, 4.3 and 4.5.
THESIS = {
    "positives": ("correct", [(197, 2, 1), (198, 2, 0), (97, 3, 0)]),
    "negatives": ("incorrect", [(193, 6, 1), (194, 5, 1), (93, 7, 0)]),
    "paws-like": ("correct", [(190, 10, 0), (192, 7, 1), (95, 5, 0)]),
}


def test_the_thesis_tables_come_back():
    datasets = [make_dataset(name, 500, label) for name, (label, _) in THESIS.items()]
    study = make_study(*datasets, validators=("External", "Us"))
    verdicts = {}
    for name, (label, rows) in THESIS.items():
        for set_name, (right, wrong, doubts) in zip(("I", "II", "III"), rows, strict=True):
            items = study.items.filter(sample__dataset__name=name, set=set_name).values_list("pk", flat=True)
            verdicts |= zip(items, [label] * right + [OPPOSITE[label]] * wrong + ["doubtful"] * doubts, strict=True)
    for validator in ("External", "Us"):
        judge(study, validator, lambda item: verdicts[item.pk])

    report = {dataset["name"]: dataset for dataset in study_report(study)["datasets"]}
    for name, (_, rows) in THESIS.items():
        table = report[name]["table"]
        assert [(row["generated_correct"], row["generated_wrong"], row["doubtful"]) for row in table] == rows
        assert [(row["set"], row["validators"], row["samples"]) for row in table] == [
            ("I", ["External"], 200),
            ("II", ["Us"], 200),
            ("III", ["External", "Us"], 100),
        ]
        assert report[name]["agreement"]["with_doubts"]["cohen_kappa"]["value"] == 1
    errors = report["negatives"]["errors"]
    assert (errors["errors"], errors["samples"], errors["unresolved"]) == (18, 498, 2)  # Set III counts once.
    assert "III Both 100 93 7 0" in " ".join(command("report", "pilot").split())


def test_datasets_are_headlined_because_pooling_flatters():
    study = make_study(make_dataset("positives", 100), make_dataset("distractors", 100, "incorrect"), sets=(0, 0, 100))
    for validator, slips in (("Ana Ruiz", ("s0", "s1", "s2")), ("Ben Okri", ("s3", "s4", "s5"))):
        judge(
            study,
            validator,
            lambda i, s=slips: OPPOSITE[i.sample.label] if i.sample.extra["id"] in s else i.sample.label,
        )
    report = study_report(study)
    assert report["pooled"]["with_doubts"]["cohen_kappa"]["value"] == pytest.approx(0.88)
    for dataset in report["datasets"]:
        result = dataset["agreement"]["with_doubts"]
        assert (result["observed"]["value"], round(result["cohen_kappa"]["value"], 2)) == (0.94, -0.03)
        assert "misleads" in result["conclusion"]
    assert "0.88" not in report["methods"].replace("(0.88 to", "")


def test_a_ruling_decides_the_error_rate_and_leaves_agreement_alone():
    study = judged_study()
    before = study_report(study)["datasets"][0]
    Ruling.objects.create(study=study, sample=study.items.get(position=5).sample, verdict="incorrect")
    report = study_report(study)
    after = report["datasets"][0]
    assert (after["agreement"], after["table"]) == (before["agreement"], before["table"])
    assert [(part["errors"]["errors"], part["errors"]["unresolved"]) for part in (before, after)] == [(0, 6), (1, 5)]
    assert sorted(row["basis"] for row in report["disagreements"]) == ["ruling", *["tie"] * 5]


def test_only_the_last_verdicts_of_included_validators_on_real_items_count():
    design = {
        "plan": "pool",
        "overlap": 3,
        "gold": make_dataset("gold", 4),
        "practice": 1,
        "checks": 1,
        "check_every": 2,
    }
    study = make_study(make_dataset("positives", 10), validators=("Ana", "Ben", "Cy"), **design)
    ana, _, cy = (judge(study, name, lambda item: "correct") for name in ("Ana", "Ben", "Cy"))
    judging.exchange(ana.pk, study.pk, [judging.Submission(study.items.get(position=1).key, "doubtful")])
    people.set_status(cy, Participant.Status.EXCLUDED)

    report = study_report(study)
    views = report["datasets"][0]["agreement"]
    assert (report["samples"], report["judgments"]) == (10, 20)
    assert report["left_out"] == {
        "by an excluded validator": 10,
        "changed later": 1,
        "on a gold item": 3,
        "practice": 3,
    }
    assert (views["with_doubts"]["observed"]["value"], views["without_doubts"]["observed"]["value"]) == (0.9, 1)
    assert "20 of 30 planned" in report["notes"][0]


def test_picked_samples_say_nothing_about_the_error_rate():
    study = make_study(picked=list(make_dataset("positives", 5).samples.values_list("pk", flat=True)), plan="pool")
    judge(study, "Ana Ruiz", lambda item: "incorrect")
    errors = study_report(study)["datasets"][0]["errors"]
    assert (errors["rate"]["value"], errors["samples"], errors["picked"]) == (None, 0, 5)


def test_a_study_without_judgments_has_a_report():
    make_study(make_dataset("positives", 10))
    text = command("report", "pilot")
    assert "Nothing has been judged yet." in text
    assert "nan" not in text.lower()


def test_simulated_validators_and_visible_labels_are_stated():
    report = study_report(judged_study(5, simulated=True, show_claimed_label=True))
    assert report["simulated"]
    assert "all simulated" in report["methods"]
    assert "while seeing its claimed label" in report["methods"]
    assert report["datasets"][0]["table"][0]["validators"] == ["Ana Ruiz (simulated)", "Ben Okri (simulated)"]
