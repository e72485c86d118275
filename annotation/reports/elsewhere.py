"""The evidence in a table of labels made elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from annotation.reports.columns import Columns
from annotation.reports.evidence import ONE_DATASET, Entry, Evidence, Text
from annotation.reports.label_tables import LabelTable, read_labels
from annotation.reports.shape import Report, overall
from annotation.statistics.wording import COEFFICIENTS
from corpus.files.labels import known_label
from corpus.files.references import split_references
from corpus.files.writing import write_table
from engines.errors import InputError

MAX_DATASETS = 200
SETS = ("I", "II", "III")


def read_evidence(path: Path, columns: Columns) -> Evidence:
    table = read_labels(path, columns)
    notes: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for cast in table.verdicts:
        if cast.note:
            notes[cast.item][cast.validator] = cast.note

    def texts(keys: Sequence[int]) -> dict[int, Text]:
        cells = {key: table.items[key] for key in keys}
        return {
            key: Text(item.get("question", ""), references_of(item), item.get("candidate", ""), notes[key])
            for key, item in cells.items()
        }

    return Evidence(
        title=path.name,
        plan="imported",
        entries=entries_of(table),
        verdicts=[(cast.item, cast.validator, cast.label) for cast in table.verdicts],
        people=[
            {
                "validator": name,
                "simulated": name in table.simulated,
                "status": "",
                "gold_right": 0,
                "gold_answered": 0,
                "mean_seconds": None,
            }
            for name in dict.fromkeys(cast.validator for cast in table.verdicts)
        ],
        texts=texts,
        left_out=dict(table.left_out),
        notes=table.notes,
    )


def references_of(item: dict[str, str]) -> list[str]:
    return [text for text, _ in split_references(item["reference"])] if item.get("reference") else []


def entries_of(table: LabelTable) -> dict[int, Entry]:
    """Return the items that have a verdict. The plan is taken to be what was done."""
    given = Counter(cast.item for cast in table.verdicts)
    sets = _sets(table, given)
    keys = {key: _question_key(table.items[key]) for key in given}
    # Numbered in sorted order, so that the order of the rows changes no interval.
    questions = {question: number for number, question in enumerate(sorted(set(keys.values())))}
    entries = {}
    for key, count in sorted(given.items()):
        item = table.items[key]
        references = references_of(item)
        entries[key] = Entry(
            name=item["item"],
            dataset=item.get("dataset") or ONE_DATASET,
            question=questions[keys[key]],
            set=sets.get(key, ""),
            needed=max(count, 2) if sets.get(key) == "III" else count,
            picked="picked" in item and known_label(item["picked"]) == "correct",
            claimed=known_label(item["claimed"]) or "" if "claimed" in item else "",
            words=len(references[0].split()) if references else 0,
        )
    if len({entry.dataset for entry in entries.values()}) > MAX_DATASETS:
        raise InputError(f"The table is over the limit of {MAX_DATASETS} datasets. Ignore them: --dataset-column -")
    return entries


def _question_key(item: dict[str, str]) -> tuple[str, ...]:
    if item.get("question id"):
        return "id", item["question id"]
    if item.get("question") or item.get("reference"):
        return "text", item.get("context", ""), item.get("question") or item["reference"]
    return "item", item.get("dataset", ""), item["item"]


def _sets(table: LabelTable, given: Counter[int]) -> dict[int, str]:
    """Take the file's Set I/II/III, or derive it where two validators shared the work."""
    stated = {key: table.items[key].get("set", "").upper().removeprefix("SET").strip() for key in given}
    if all(name in SETS for name in stated.values()):
        return stated
    validators = list(dict.fromkeys(cast.validator for cast in table.verdicts))
    if len(validators) != 2:
        return {}
    return {c.item: SETS[2 if given[c.item] == 2 else validators.index(c.validator)] for c in table.verdicts}


def agreement_data(report: Report) -> dict[str, Any]:
    """The coefficients of all items first, for scripts, and then the whole report."""
    values: dict[str, Any] = dict(overall(report)["with_doubts"])
    return {**{key: values[key] for key in COEFFICIENTS}, **report}


def write_consensus(evidence: Evidence, path: Path, method: str) -> None:
    from annotation.reports.compiling import decide

    decisions = decide(evidence, method).decisions
    rows = ([entry.dataset, entry.name, *decisions[key]] for key, entry in evidence.entries.items())
    write_table(path, ["dataset", "item", "label", "basis"], rows)
