"""An evaluation's report in words, for pages, commands and model cards."""

from collections.abc import Mapping, Sequence
from typing import Any

METRICS = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "auc": "AUC",
    "wrong_accepted": "Wrong accepted",
    "unsure": "Unsure",
    "accuracy_when_sure": "Right when sure",
    "calibration_error": "Calibration error",
}


def figure(estimate: Mapping[str, Any]) -> str:
    return "–" if estimate["value"] is None else f"{estimate['value']:.3f}"


def interval(estimate: Mapping[str, Any]) -> str:
    return "" if estimate["value"] is None else f"{estimate['low']:.2f} to {estimate['high']:.2f}"


def comparison(grader: str, rival: Mapping[str, Any]) -> str:
    paired = rival["paired"]
    gain, p_value = paired["gain"], paired["p_value"]
    if p_value >= 0.05:
        outcome = f"No clear difference from {rival['name']}"
    else:
        outcome = f"{grader} is {'better' if gain['value'] > 0 else 'worse'} than {rival['name']}"
    points = [f"{100 * gain[key]:+.1f}" for key in ("value", "low", "high")]
    chance = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
    return f"{outcome}: {points[0]} points of accuracy ({points[1]} to {points[2]}, {chance})."


def headline(report: Mapping[str, Any]) -> str:
    section = report["sections"][0]
    scores = "; ".join(
        f"{each['name']} {figure(each['metrics']['accuracy'])} and {figure(each['metrics']['macro_f1'])}"
        for each in section["graders"]
    )
    about = f", testing on {report['tests_on']}" if report["tests_on"] else ""
    return f"Accuracy and macro-F1 on {section['rows']:,} rows {section['title'].lower()}{about}: {scores}."


def markdown(report: Mapping[str, Any]) -> str:
    """Tables that read well in a terminal too."""
    parts = []
    for section in report["sections"]:
        ours, *rivals = section["graders"]
        parts.append(f"{section['title']}, {section['rows']:,} rows:")
        parts.append(_table("Grader", [(each["name"], each["metrics"]) for each in section["graders"]], ours))
        parts.append("\n".join(f"- {comparison(ours['name'], rival)}" for rival in rivals))
    for breakdown in report["breakdowns"]:
        entries = [(_group_name(each), each["metrics"]) for each in breakdown["groups"]]
        parts.append(_aligned([[breakdown["title"], *METRICS.values()], *_figures(entries)]))
    return "\n\n".join([*parts, *report["notes"]])


def stage_tables(stages: Sequence[Mapping[str, Any]]) -> str:
    """Each stage's checks during training, and then, if there are any, its tests."""
    parts = []
    for stage in (stage for stage in stages if stage.get("checks")):
        lines = [["Epoch", "Step", "Training loss", "Validation loss", "Accuracy"]]
        for check in stage["checks"]:
            figures = (f"{check[key]:.3f}" if key in check else "" for key in ("training_loss", "loss", "accuracy"))
            lines.append([f"{check['epoch']:g}", str(check["step"]), *figures])
        parts += [f"Validation on {stage['data']}:", _aligned(lines)]
    if tests := stages[0].get("tests"):
        lines = [[stage["title"], *(f"{test['accuracy']:.3f}" for test in stage["tests"])] for stage in stages]
        titles = (f"{test['name']} ({test['rows']:,} rows)" for test in tests)
        parts += ["Test accuracy:", _aligned([["Stage", *titles], *lines])]
    return "\n\n".join(parts)


def _group_name(group: Mapping[str, Any]) -> str:
    return f"{group['name']} ({group['rows']:,} rows{'' if group['human'] else ', not labelled by people'})"


def _table(title: str, entries: list[tuple[str, Any]], ours: Mapping[str, Any]) -> str:
    lines = [[title, *METRICS.values()], *_figures(entries)]
    lines.insert(2, ["(95% interval)", *(interval(ours["metrics"][key]) for key in METRICS)])
    return _aligned(lines)


def _figures(entries: list[tuple[str, Any]]) -> list[list[str]]:
    return [[name.replace("|", "/"), *(figure(metrics[key]) for key in METRICS)] for name, metrics in entries]


def _aligned(lines: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths, strict=True))} |" for line in lines)
