"""The report of an experiment or of one reader's evaluation, as a page or a file."""

import json
from pathlib import Path
from typing import Any

from annotation.reports.blocks import Block, Cell, Curves, Document, Figure, Paragraph, Section, Share, Table
from annotation.reports.saving import REPORT_SUFFIXES, save_document
from corpus.files.writing import check_output, replacing
from corpus.models import counted
from jobs.curves import charts_from
from jobs.models import Job
from training.readers.arms import EXPANDED, ORIGINAL, PRUNED, RANDOM, READINGS, TRUNCATED
from training.recipes.readers import ENCODER

Report = dict[str, Any]

# Juhl and Feng's Table 1: EM and F1 on original contexts, then on expanded ones.
PAPER = {
    "bidaf": ("BiDAF", (0.227, 0.368, 0.148, 0.248)),
    ENCODER.name: ("DistilBERT", (0.366, 0.418, 0.138, 0.155)),
    "reformer": ("Reformer", (0.007, 0.039, 0.002, 0.016)),
}


def laid_out(job: Job) -> Document:
    report = job.result["report"]
    size = f"Tested on {counted(report['questions'], 'question')}."
    sections = [Section("Ways of reading", [_arms(report), *_positions(report)], "reading")]
    if "trainings" in report:
        size = (
            f"Trained on {counted(report['train_questions'], 'question')}, for {job.params['budget']:.0%} of the "
            f"paper's epochs. {size} The added paragraphs were retrieved by {report['retriever']}."
        )
        sections = [
            Section("Original and expanded contexts", [_table_one(report)], "scores"),
            *sections,
            Section("Losses", [_gaps(report), _curves(report)], "losses"),
            Section("Settings", [_settings(report)], "settings"),
        ]
    sections[0].blocks[:0] = [Paragraph(note, "warning") for note in [*report["notes"], *_at_chance(report)]]
    return Document(job.title, size, sections)


def save_reader_report(job: Job, path: Path) -> None:
    check_output(path, REPORT_SUFFIXES)
    if path.suffix.lower() != ".json":
        return save_document(laid_out(job), path)
    with replacing(path) as partial:
        partial.write_text(as_json(job) + "\n", "utf-8")
    return None


def as_json(job: Job) -> str:
    """`em` and `f1` are the last way of reading's, so that one reader's scores are found at the top."""
    report = job.result["report"]
    last = [arm for arm in report["arms"] if arm["reader"] != RANDOM][-1]
    top = {} if "trainings" in report else {key: last[key] for key in ("em", "f1", "judged")}
    return json.dumps(top | report, indent=2)


def _at_chance(report: Report) -> list[str]:
    """The ratios and rankings of such readers are noise."""
    scores = {arm["reader"]: arm["f1"] for arm in report["arms"] if arm["contexts"] == ORIGINAL}
    chance = scores.pop(RANDOM, None)
    weak = [reader for reader, own in scores.items() if chance and own["low"] <= chance["high"]]
    note = f"Not clearly better than a random span, even on original contexts: {', '.join(weak)}."
    return [f"{note} More questions or more training are needed before ways of reading can be compared."] * bool(weak)


def _pairs(report: Report) -> list[tuple[Report, Report]]:
    return list(zip(report["trainings"][::2], report["trainings"][1::2], strict=True))


def _table_one(report: Report) -> Table:
    cut = {(arm["reader"], arm["contexts"]): arm for arm in report["arms"] if arm["reading"] in (TRUNCATED, "")}

    def row(reader: str) -> list[Cell]:
        scores = (cut[reader, contexts][key] for contexts in (ORIGINAL, EXPANDED) for key in ("em", "f1"))
        return [reader, *(Share(score["value"]) for score in scores)]

    trainings = [training for training, _ in _pairs(report)]
    paper: list[list[Cell]] = [
        [f"{name}, in the paper", *map(Share, scores)] for name, scores in (PAPER[one["recipe"]] for one in trainings)
    ]
    return Table(
        "Exact match and F1",
        ["Reader", "EM, original", "F1, original", "EM, expanded", "F1, expanded"],
        [
            *(row(training["reader"]) for training in trainings),
            row(RANDOM),
            *paper,
        ],
        "Each reader is trained on the kind of context that it is tested on, cut at its limit. The paper is Juhl "
        "and Feng's, with 7,200 SQuAD questions to train on and paragraphs from Wikipedia.",
    )


def _way(arm: Report) -> str:
    return f"{arm['contexts']}, {READINGS[arm['reading']]}" if arm["reading"] else arm["contexts"]


def _arms(report: Report) -> Table:
    baselines = {arm["reader"]: arm["f1"]["value"] for arm in report["arms"] if arm["contexts"] == ORIGINAL}
    columns: dict[str, list[Cell]] = {}
    for arm in report["arms"]:
        baseline = baselines.get(arm["reader"]) if arm["contexts"] == EXPANDED and arm["reader"] != RANDOM else None
        cells: dict[str, Cell] = {
            "Reader": arm["reader"],
            "Contexts": _way(arm),
            "EM": Figure(arm["em"], percent=True),
            "F1": Figure(arm["f1"], percent=True),
            "Graded correct": arm["judged"] and Figure(arm["judged"], percent=True),
            "F1 kept": Share(arm["f1"]["value"] / baseline) if baseline else None,
            "Answers in added text": Share(arm["in_added"]) if arm["contexts"] == EXPANDED else None,
        }
        for name, cell in cells.items():
            columns.setdefault(name, []).append(cell)
    columns = {name: cells for name, cells in columns.items() if any(cell is not None for cell in cells)}
    note = "With 95% intervals."
    if any(arm["reading"] == PRUNED for arm in report["arms"]):
        note += f" Pruning keeps at most {counted(report['keep'], 'paragraph')}."
    if report["grader"]:
        note += f" Graded correct: an exact match, or correct by the grader {report['grader']}."
    return Table("Scores", list(columns), [list(row) for row in zip(*columns.values(), strict=True)], note)


def _positions(report: Report) -> list[Block]:
    # Original contexts have positions too, if they were expanded before they were loaded.
    arms = [
        arm for arm in report["arms"] if arm["contexts"] == EXPANDED and arm["by_position"] and arm["reader"] != RANDOM
    ]
    if not arms:
        return []
    places = arms[0]["by_position"]
    header = ["Reader", "Reading", *(f"{one['position']} (n = {one['questions']:,})" for one in places)]
    rows: list[list[Cell]] = [
        [arm["reader"], READINGS[arm["reading"]], *(Share(one["f1"]) for one in arm["by_position"])] for arm in arms
    ]
    return [Table("F1 by the original's position", header, rows)]


def _gaps(report: Report) -> Table:
    rows: list[list[Cell]] = []
    for original, expanded in _pairs(report):
        losses = [original["train_loss"], original["test_loss"], expanded["test_loss"], expanded["train_loss"]]
        gaps = [losses[at] - losses[at + 1] for at in range(3)]
        rows.append([original["reader"], *losses, *gaps])
    return Table(
        "Loss gaps",
        ["Reader", "S", "D", "D′", "S′", "Adaptivity, S − D", "Distribution, D − D′", "Generalisation, D′ − S′"],
        rows,
        "S and D are the final losses on training and on test questions, and S′ and D′ the same on expanded "
        "contexts. A context that is cut before its answer has “no answer” as its target.",
    )


def _curves(report: Report) -> Curves:
    charts = []
    for pair in _pairs(report):
        lines = {
            f"{one['contexts']} {side} loss": one["curves"][side]
            for one in pair
            for side in ("training", "test")
            if one["curves"][side]
        }
        for chart in charts_from(lines):
            chart.title = f"Loss of {pair[0]['reader']}, by step"
            charts.append(chart)
    return Curves(charts)


def _settings(report: Report) -> Table:
    keys = ("epochs", "learning_rate", "batch_size", "dropout", "weight_decay")
    return Table(
        "Training",
        ["Reader", "Started from", "Token limit", *(key.replace("_", " ").capitalize() for key in keys)],
        [
            [one["reader"], one["model"] or "scratch", one["limit"], *(one["settings"][key] for key in keys)]
            for one, _ in _pairs(report)
        ],
    )
