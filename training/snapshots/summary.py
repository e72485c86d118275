"""A plan's counts as plain data. The preview shows them and the snapshot keeps them."""

from collections import Counter
from typing import Any

from training.models.snapshots import Split
from training.snapshots.balancing import LABELS, SIDES
from training.snapshots.planning import Comparison, Plan
from training.snapshots.reading import Row, Source
from training.snapshots.splitting import overlap

Summary = dict[str, Any]


def summarise(plan: Plan) -> Summary:
    kept = [plan.kept(source) for source in plan.sources]
    rows = [row for each in kept for row in each]
    sides = {side: count_side([row for row in rows if row.side == side]) for side in SIDES}
    datasets = [count_source(source, each) for source, each in zip(plan.sources, kept, strict=True)]
    summary = {
        "tests_on": str(Split(plan.options.split).label),
        "rule": plan.options.pruning,
        "rows": len(rows),
        "sides": sides,
        "datasets": datasets,
        "pruning": [compare(comparison) for comparison in plan.comparisons],
        "overlap": len(overlap(rows)),
        "studies": plan.studies,
        "simulated": any(row.simulated for row in rows),
    }
    obstacle = problem(summary)
    return {**summary, "notes": [] if obstacle else notes(summary, plan), "problem": obstacle}


def count_side(rows: list[Row]) -> dict[str, int]:
    labels = Counter(row.label for row in rows)
    return {
        "rows": len(rows),
        **{label: labels[label] for label in LABELS},
        "human": sum(row.human for row in rows),
        "simulated": sum(row.simulated for row in rows),
    }


def count_source(source: Source, kept: list[Row]) -> Summary:
    bridging = sum(not row.side for row in source.rows)
    sides = Counter(row.side for row in kept)
    judged = [row for row in kept if row.outcome]
    return {
        "id": source.dataset.pk,
        "name": source.dataset.name,
        "generator": source.dataset.generator,
        "credit": source.dataset.credit,
        "samples": len(source.rows) + source.left_out.total(),
        **{reason: source.left_out[reason] for reason in ("unreferenced", "unlabelled", "unresolved", "copies")},
        "bridging": bridging,
        "pruned": len(source.rows) - bridging - len(kept),
        "kept": len(kept),
        "judged": len(judged),
        "relabelled": sum(row.claimed not in ("", row.label) for row in judged),
        **{side: sides[side] for side in SIDES},
    }


def compare(comparison: Comparison) -> Summary:
    batch = comparison.batch
    return {
        "dataset": comparison.dataset.name,
        "claimed": comparison.claimed,
        "has_judgments": batch.has_judgments,
        "simulated": comparison.simulated,
        "judged": len(batch.judged),
        "wrong": sum(sample.wrong for sample in batch.judged),
        "prunable": len(batch.prunable),
        "rules": {
            rule: {"dropped": len(dropped), "remaining_error": error, "note": note}
            for rule, (dropped, error, note) in comparison.rules.items()
        },
    }


def notes(summary: Summary, plan: Plan) -> list[str]:
    found = []
    test = summary["sides"]["test"]
    if summary["simulated"]:
        found.append("Some labels come from simulated validators, not from people.")
    if test["rows"] and not test["human"]:
        found.append("People labelled none of the test rows, so scores on them prove little.")
    shared = (
        f"{summary['overlap']:,} of {test['rows']:,} test rows share a passage, question or long "
        "reference with a training row"
    )
    if plan.options.split == Split.ANSWERS:
        kept_apart = summary["overlap"] < test["rows"] / 2
        found.append(shared + ("; the others' questions are new." if kept_apart else "."))
    elif any(row.source_test for source in plan.sources for row in source.rows):
        found.append(f"The source's own test split is kept. {shared}.")
    if bridging := sum(dataset["bridging"] for dataset in summary["datasets"]):
        found.append(f"Rows left out because their text is already on another side: {bridging:,}.")
    for side, label in ((side, label) for side in SIDES[1:] for label in LABELS):
        if summary["sides"][side]["rows"] and not summary["sides"][side][label]:
            found.append(f"The {side} side has no {label} answers.")
    return found


def problem(summary: Summary) -> str:
    """Why no grader could be trained and tested on these rows; blank when one can."""
    sides = summary["sides"]
    if not summary["rows"]:
        return "No sample has a reference and a label. Load a table with a label column, or judge them in a study."
    for label in LABELS:
        if not any(counts[label] for counts in sides.values()):
            return f"No sample is labelled {label}. A grader needs both kinds: add a dataset."
    if not sides["train"]["rows"]:
        return "Every row is a test row, by its source or an earlier snapshot. Add training data."
    empty = [side for side in SIDES if not sides[side]["rows"]]
    if not empty and all(sides["train"][label] for label in LABELS):
        return ""
    lack = f"The {empty[0]} side would be empty" if empty else "Training would have one class only"
    if any(dataset["bridging"] for dataset in summary["datasets"]):
        return (
            f"{lack}: an earlier snapshot trained on these questions, so they are not new. "
            "Add other questions, or test on new answers to known questions."
        )
    if any(dataset["pruned"] for dataset in summary["datasets"]):
        return f"{lack} after pruning. Keep more of the unjudged samples."
    return f"{lack}: there are too few unrelated questions. Add some, or test on new answers to known questions."


def sentence(summary: Summary) -> str:
    train, test, validation = (summary["sides"][side]["rows"] for side in SIDES)
    simulated = " Some labels are simulated." if summary["simulated"] else ""
    return (
        f"{train:,} train, {test:,} test and {validation:,} validation rows, "
        f"testing on {summary['tests_on']}.{simulated}"
    )
