"""What a report says, in order. The page, HTML, workbook, LaTeX and terminal all draw these sections."""

import re
from collections import Counter

from annotation.reports.blocks import Block, Cell, Document, Paragraph, Section, Share, Table
from annotation.reports.findings import agreement_blocks, dataset_blocks, headline
from annotation.reports.shape import Disagreement, Report
from corpus.models import counted

BASES = {
    "ruling": "By a ruling",
    "majority": "By majority, or the one verdict planned",
    "dawid-skene": "By Dawid-Skene",
    "tie": "Unresolved: a tie",
    "doubt": "Unresolved: doubts",
    "incomplete": "Waiting for more verdicts",
}
POOLING = (
    "Pooling flatters. Datasets that claim different labels make agreement by chance look rare, so a pooled "
    "kappa can be high when each dataset's is near zero. Report each dataset's own."
)
HEADING, BULLET = re.compile(r"^# (.*)$", re.MULTILINE), re.compile(r"^- ", re.MULTILINE)
NAMED_VOTES = 5  # With more verdicts on a sample, they are counted and not named.


def laid_out(report: Report, most: int | None = None) -> Document:
    """`most` cuts the lists that grow with the study: pairs, validators and disagreements."""
    parts = [Section("Summary", _summary(report), "summary")]
    for number, dataset in enumerate(report["datasets"], 1):
        parts.append(Section(dataset["name"], dataset_blocks(dataset, most), f"dataset-{number}"))
    if report["pooled"]:
        blocks = agreement_blocks(report["pooled"], "all datasets pooled", most, brief=True)
        parts.append(Section("All datasets pooled", [Paragraph(POOLING, "warning"), *blocks], "pooled"))
    parts += [
        Section("Precision", _precision(report), "precision"),
        Section("Consensus and validators", _consensus(report, most), "validators"),
        Section("Methods", [Paragraph(report["methods"], "quote")], "methods"),
        Section("Rubric", _rubrics(report), "rubric"),
        Section("Disagreements", _disagreements(report, most), "disagreements"),
    ]
    if report["simulated"]:  # A table gets pasted without the warning at the top.
        for table in (block for part in parts for block in part.blocks if isinstance(block, Table)):
            table.note = f"{table.note} Includes simulated judgments.".strip()
    return Document(report["title"], subtitle(report), [part for part in parts if part.blocks])


def subtitle(report: Report) -> str:
    people = sum(bool(row["verdicts"]) for row in report["validators"])
    sizes = counted(report["samples"], "sample"), counted(report["judgments"], "judgment"), counted(people, "validator")
    return f"{', '.join(sizes)}. As of {report['made_at']}."


def _summary(report: Report) -> list[Block]:
    return [*(Paragraph(note, "warning") for note in report["notes"]), headline(report["datasets"])]


def _precision(report: Report) -> list[Block]:
    width, needs = report["precision"]["width"], report["precision"]["needs"]
    rows: list[list[Cell]] = [
        [need["dataset"], need["measure"], round(need["width"], 3), need["more_samples"], need["more_judgments"]]
        for need in needs
    ]
    header = ["Dataset", "Measure", "Width now", "More samples", "More judgments"]
    note = (
        f"To narrow each 95% interval to a width of {width:g}, if the estimates hold. Agreement needs shared samples."
    )
    return [Table("Judgments still needed", header, rows, note)] if rows else []


def _consensus(report: Report, most: int | None) -> list[Block]:
    blocks: list[Block] = []
    if counts := report["consensus"]:
        rows: list[list[Cell]] = [[words, counts[basis]] for basis, words in BASES.items() if basis in counts]
        blocks.append(Table("Consensus", ["Decided", "Samples"], rows))
    if report["left_out"]:
        note = "These judgments are kept, and are in no figure here."
        rows = [[reason, count] for reason, count in report["left_out"].items()]
        blocks.append(Table("Left out", ["Reason", "Judgments"], rows, note))
    people = report["validators"]
    columns: dict[str, list[Cell]] = {
        "Validator": [row["validator"] for row in people],
        "Status": [row["status"] or None for row in people],
        "Verdicts": [row["verdicts"] for row in people],
        "Doubts": [row["doubts"] for row in people],
        "Reliability": [None if row["reliability"] is None else Share(row["reliability"]) for row in people],
        "Right on gold": [Share(row["gold_right"] / n) if (n := row["gold_answered"]) else None for row in people],
        "Seconds a sample": [row["mean_seconds"] for row in people],
    }
    columns = {name: cells for name, cells in columns.items() if any(cell is not None for cell in cells)}
    note = "Reliability is the Dawid-Skene estimate of how often a verdict is right." * ("Reliability" in columns)
    if people:
        rows = [list(row) for row in zip(*columns.values(), strict=True)]
        blocks.append(Table("Validators", list(columns), rows[:most], note, total=len(people)))
    return blocks


def _disagreements(report: Report, most: int | None) -> list[Block]:
    listed = report["disagreements"][:most]
    if not listed:
        return [Paragraph("There are no disagreements or doubts.")] if report["judgments"] else []
    columns: dict[str, list[Cell]] = {
        "Item": [row["item"] for row in listed],
        "Dataset": [row["dataset"] if report["pooled"] else "" for row in listed],
        "Question": [row["question"] for row in listed],
        "Reference": ["\n".join(row["references"]) for row in listed],
        "Candidate": [row["candidate"] for row in listed],
        "Claimed": [row["claimed"] for row in listed],
        "Verdicts": [_votes(row) for row in listed],
        "Consensus": [f"{row['consensus'] or 'unresolved'} ({row['basis']})" for row in listed],
    }
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return [Table("Disagreements and doubts", list(columns), rows, total=report["disagreement_count"], prose=True)]


def _votes(row: Disagreement) -> str:
    votes = row["verdicts"]
    lines = []
    if len(votes) > NAMED_VOTES:
        counts = Counter(vote["verdict"] for vote in votes)
        lines.append(", ".join(f"{label}: {count}" for label, count in sorted(counts.items())))
        votes = [vote for vote in votes if vote["note"]]
    for vote in votes:
        lines.append(f"{vote['validator']}: {vote['verdict']}" + (f" (“{vote['note']}”)" if vote["note"] else ""))
    return "\n".join(lines)


def _rubrics(report: Report) -> list[Block]:
    blocks: list[Block] = []
    for rubric in report["rubrics"]:
        if len(report["rubrics"]) > 1:
            blocks.append(Paragraph(f"Version {rubric['version']}", "muted"))
        # As on the labelling screen, "# " starts a heading and "- " an item of a list.
        for at, part in enumerate(HEADING.split(BULLET.sub("• ", rubric["text"]))):
            if part.strip():
                blocks.append(Paragraph(part.strip(), "heading" if at % 2 else "quote"))
    return blocks
