"""A snapshot's summary in words, for pages and for the terminal."""

from annotation.curation.pruning import RULES
from annotation.statistics.estimates import Estimate
from training.snapshots.summary import Summary, sentence

LOSSES = {
    "unreferenced": "with no reference",
    "unlabelled": "with no label",
    "unresolved": "unresolved",
    "copies": "copying a judged sample",
    "bridging": "on two sides",
    "pruned": "pruned",
}


def worded(summary: Summary) -> Summary:
    datasets = [
        {**dataset, "losses": [f"{dataset[key]:,} {words}" for key, words in LOSSES.items() if dataset[key]]}
        for dataset in summary["datasets"]
    ]
    pruning = [
        {**batch, "rules": [worded_rule(rule, batch["rules"][rule]) for rule in RULES]} for batch in summary["pruning"]
    ]
    return {**summary, "datasets": datasets, "pruning": pruning}


def worded_rule(rule: str, result: Summary) -> Summary:
    error: Estimate = result["remaining_error"]
    text = "undefined" if error["value"] is None else "{value:.1%} ({low:.1%} to {high:.1%})".format_map(error)
    note = result["note"] or error.get("reason", "")
    return {**result, "rule": rule, "title": RULES[rule], "error_text": text, "note": note}


def describe(summary: Summary) -> str:
    summary = worded(summary)
    lines = [sentence(summary)]
    for dataset in summary["datasets"]:
        parts = [f"{dataset['name']}: kept {dataset['kept']:,} of {dataset['samples']:,}"]
        if dataset["judged"]:
            parts.append(f"{dataset['judged']:,} judged, {dataset['relabelled']:,} of them relabelled")
        if dataset["losses"]:
            parts.append(f"left out {', '.join(dataset['losses'])}")
        lines.append("; ".join(parts))
    for batch in summary["pruning"]:
        if not batch["has_judgments"]:
            lines.append(f"Nothing is pruned from {batch['dataset']}: no sample has been judged.")
            continue
        basis = ", by simulated judgments" if batch["simulated"] else ""
        lines.append(f"Pruning {batch['dataset']}{basis} (* chosen):")
        for result in batch["rules"]:
            mark = "*" if result["rule"] == summary["rule"] else " "
            line = "{rule:<9} drops {dropped:>6,}; remaining error {error_text}. {note}".format_map(result)
            lines.append(f"  {mark} {line}".rstrip())
    return "\n".join(filter(None, [*lines, *summary["notes"], summary["problem"]]))
