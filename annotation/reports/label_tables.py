"""A table of labels made elsewhere: one verdict a row, or one column for each validator."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from annotation.reports.categories import categories, stray_labels
from annotation.reports.columns import Columns
from corpus.files.cells import cell_text, listed, quoted
from corpus.files.grid import row_error
from corpus.files.header import NO_COLUMN, name_key
from corpus.files.labels import known_label
from corpus.files.samples import CANDIDATE, REFERENCE
from corpus.files.tables import Table, read_table
from engines.errors import InputError

MAX_VALIDATORS = 10_000
ITEM = "item, item id, sample id, sample, id, task id, task, instance id, instance, unit, subject, pair id, row"
VALIDATOR = "annotator, rater, coder, worker, judge, reviewer, grader, marker, labeller, labeler, user, validator"
VERDICT = "judgment, judgement, label, annotation, rating, decision, category, vote, choice, score, grade"
# What a spreadsheet works out from the validators' columns, or holds them against.
DERIVED = re.compile(
    r"(gold(standard)?|(ground)?truth|true|expected|consensus|majority|final|adjudicated|ruling|(dis)?agreed?"
    r"|agreement|match|same)(label|verdict|vote|decision)?"
)
NAMES = {
    "item": [*ITEM.split(", "), "example", "document", "doc id", "number", "no", "index"],
    "validator": [f"{name}{suffix}" for name in VALIDATOR.split(", ") for suffix in ("", " id", " name")],
    "verdict": VERDICT.split(", "),
    "claimed": ["claimed label", "label"],
    "dataset": [],
    "set": [],
    "question id": [],
    "question": ["question text", "prompt"],
    "reference": [*REFERENCE, "model answer", "sentence1"],
    "candidate": [*CANDIDATE, "answer", "text", "sentence", "sentence2"],
    "context": ["passage", "paragraph"],
    "note": ["notes", "comment", "comments", "remark", "remarks", "reason", "explanation"],
    "standing": [],
    "picked": [],
    "simulated": [],
}
HOW = (
    "For one verdict a row, name the columns item, validator and label (or choose them: --item-column, "
    "--validator-column, --label-column). For one column a validator, list those columns (--validators)."
)


class Cast(NamedTuple):
    """One verdict, as the file has it."""

    row: int
    item: int
    validator: str
    label: str
    note: str


@dataclass
class LabelTable:
    item_column: str = ""  # blank if the rows were numbered
    items: list[dict[str, str]] = field(default_factory=list)  # each one's cells, by role
    verdicts: list[Cast] = field(default_factory=list)
    simulated: set[str] = field(default_factory=set)
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    long: bool = True  # one verdict a row
    meanings: dict[str, str] = field(default_factory=dict)  # the category of each text in a label's cell


def read_labels(path: Path, columns: Columns) -> LabelTable:
    return labels_in(open_labels(path, columns), columns)


def open_labels(path: Path, columns: Columns) -> Table:
    return read_table(path, NAMES, chosen=columns.chosen, sheet=columns.sheet)


def labels_in(table: Table, columns: Columns) -> LabelTable:
    result = LabelTable(
        long=("validator" in table.columns or columns.label_column not in ("", NO_COLUMN)) and not columns.validators
    )
    found = list(_long(table, result) if result.long else _wide(table, columns.validators, result))
    if "item" in table.columns:
        result.item_column = table.header[table.columns["item"]]
    result.verdicts = _one_each(found, result, keep_last=columns.keep_last)
    if not result.verdicts:
        raise InputError("The table holds no labels.")
    return result


class _Items:
    """Numbers the items as they first appear. Two datasets may each have an item 1."""

    def __init__(self, result: LabelTable) -> None:
        self.result = result
        self.numbers: dict[tuple[str, ...], int] = {}

    def number(self, row: int, record: dict[str, str]) -> int:
        name = record.get("item")
        if name == "":
            raise row_error(row, "the item is blank.")
        identity = [name] if name else [record.get(role, "") for role in ("question", "reference", "candidate")]
        number = self.numbers.setdefault((record.get("dataset", ""), *identity), len(self.numbers))
        if number == len(self.result.items):
            self.result.items.append({"item": str(number + 1), **record})
        else:
            self._merge(row, self.result.items[number], record)
        return number

    def _merge(self, row: int, known: dict[str, str], record: dict[str, str]) -> None:
        for role in ("question id", "question", "reference", "candidate", "context", "claimed"):
            if text := record.get(role):
                if known[role] and known[role] != text:
                    cause = f"item {quoted(known['item'])} has another {role} in an earlier row."
                    raise row_error(row, f"{cause} Give each item its own id, or choose the column (--item-column).")
                known[role] = text


def _long(table: Table, result: LabelTable) -> Iterator[Cast]:
    for name, roles in (("label", {"verdict"}), ("validator", {"validator"}), ("item", {"item", "candidate"})):
        if not table.columns.keys() & roles:
            raise InputError(f"Found no column for the {name} among {listed(table.header)}. {HOW}")
    items = _Items(result)
    names: dict[str, str] = {}
    for row, record in table.records():
        if record.get("standing") in ("superseded", "undone", "surplus", "excluded", "gold", "practice"):
            result.left_out[record["standing"]] += 1
        elif record["validator"]:
            name = " ".join(record["validator"].split())
            name = names.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
            if len(names) > MAX_VALIDATORS:
                raise InputError(f"The table is over the limit of {MAX_VALIDATORS:,} validators.")
            if record.get("simulated") and known_label(record["simulated"]) == "correct":
                result.simulated.add(name)
            yield Cast(row, items.number(row, record), name, record["verdict"], record.get("note", ""))
        elif record["verdict"]:
            raise row_error(row, "the validator is blank.")


def _wide(table: Table, chosen: Sequence[str], result: LabelTable) -> Iterator[Cast]:
    rows = []
    for row, cells in table.rows:
        try:
            rows.append((row, [cell_text(cell) for cell in cells]))
        except InputError as error:
            raise row_error(row, error) from error
    if not rows:
        return
    # Beside validators' own columns, a "label" is what the source claims, and a "decision" is nobody's verdict.
    overall = table.columns.pop("verdict", None)
    if overall is not None and name_key(table.header[overall]) == "label":
        table.columns.setdefault("claimed", overall)
    if chosen:
        places = _chosen_columns(table, chosen)
    else:
        free = {at: name for at, name in enumerate(table.header) if at not in table.columns.values()}
        derived = [name for at, name in free.items() if at == overall or DERIVED.fullmatch(name_key(name))]
        places = _validator_columns(table, [cells for _, cells in rows], [a for a in free if free[a] not in derived])
        if unused := [name for at, name in free.items() if at not in places and at not in table.columns.values()]:
            result.notes.append(f"Not counted as validators: {listed(unused)}. To count them, list all validators.")
    roles = {role: at for role, at in table.columns.items() if at not in places}
    items = _Items(result)
    for position, (row, cells) in enumerate(rows, 1):
        if any(cells[at] for at in places):
            item = items.number(row, {"item": str(position), **{role: cells[at] for role, at in roles.items()}})
            yield from (Cast(row, item, table.header[at], cells[at], "") for at in places if cells[at])


def _chosen_columns(table: Table, chosen: Sequence[str]) -> list[int]:
    keys = [name_key(name) for name in table.header]
    if unknown := [name for name in chosen if name_key(name) not in keys]:
        raise InputError(f"There is no column {quoted(unknown[0])} among {listed(table.header)}.")
    return sorted({table.header.index(name) if name in table.header else keys.index(name_key(name)) for name in chosen})


def _validator_columns(table: Table, rows: list[list[str]], free: list[int]) -> list[int]:
    """Take the columns with no other meaning, provided that they hold the same kind of label."""
    values = {at: Counter(cells[at].casefold() for cells in rows if cells[at]) for at in free}
    values = {at: counts for at, counts in values.items() if counts}
    if len(values) > 2 and "item" not in table.columns:
        first, *others = values
        if len(values[first]) == len(rows) > max(len(values[at]) for at in others):
            table.columns["item"] = first
            del values[first]
    if len(values) < 2:
        raise InputError(f"Found no two validators among the columns {listed(table.header)}. {HOW}")
    spread = Counter(text for counts in values.values() for text in counts)
    labelled = {at: counts for at, counts in values.items() if _usual(counts, spread)}
    if len(labelled) > 1:  # Dates or free text cannot be a validator's labels, as a scale in other words could.
        most = 2 * max(map(len, labelled.values()))
        values = {at: counts for at, counts in values.items() if at in labelled or len(counts) <= most}
    for at, counts in values.items():
        if 2 * _usual(counts, spread) < counts.total():
            raise InputError(f"Column {quoted(table.header[at])} does not hold the labels of the others. {HOW}")
    return list(values)


def _usual(counts: Counter[str], spread: Mapping[str, int]) -> int:
    """Count the cells that hold a verdict's word, or one that another column has too."""
    return sum(count for text, count in counts.items() if spread[text] > 1 or known_label(text))


def _one_each(found: list[Cast], result: LabelTable, *, keep_last: bool) -> list[Cast]:
    category = result.meanings = categories({(cast.validator, cast.label) for cast in found})
    result.notes += stray_labels(category.values())
    kept: dict[tuple[int, str], Cast] = {}
    for row, item, validator, text, note in found:
        if not (label := category[text]):
            result.left_out["no label"] += 1
            continue
        if earlier := kept.get((item, validator)):
            if earlier.label != label and not keep_last:
                who, what = quoted(validator), quoted(result.items[item]["item"])
                cause = f"{who} gave item {what} another label in row {earlier.row}."
                raise row_error(row, f"{cause} Remove one, or count the last of such rows (--keep-last).")
            result.left_out["repeated row" if earlier.label == label else "changed later"] += 1
        kept[item, validator] = Cast(row, item, validator, label, note)
    return list(kept.values())
