"""A first look at an uploaded table of labels: how it was understood, and its first items read that way."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from annotation.reports.columns import Columns
from annotation.reports.label_tables import LabelTable, labels_in, open_labels
from corpus.files.cells import listed
from corpus.files.tables import ColumnError, Table
from corpus.models import counted
from engines.errors import InputError

ROWS_READ = 5000
ITEMS_SHOWN, VALIDATORS_SHOWN = 5, 6
ROLES_SHOWN = ("item", "dataset", "question", "reference", "candidate", "claimed")


@dataclass
class LabelsPreview:
    table: Table | None = None
    shape: str = ""
    facts: list[str] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    error: str = ""


def preview_labels(path: Path, columns: Columns) -> LabelsPreview:
    preview, is_part = LabelsPreview(), False
    try:
        table = preview.table = open_labels(path, columns)
        first = list(islice(table.rows, ROWS_READ + 1))
        table.rows, is_part = iter(first[:ROWS_READ]), len(first) > ROWS_READ
        preview.facts += [f"Only the first {ROWS_READ:,} rows were looked at."] * is_part
        _describe(labels_in(table, columns), preview)
    except ColumnError as error:
        preview.table, preview.error = error.table, str(error)
    except InputError as error:
        if is_part:  # The second validator may begin further down.
            preview.facts.append(f"In those: {error}")
        else:
            preview.error = str(error)
    return preview


def _describe(labels: LabelTable, preview: LabelsPreview) -> None:
    votes: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for cast in labels.verdicts:
        votes[cast.item][cast.validator] = cast.label
    validators = list(dict.fromkeys(cast.validator for cast in labels.verdicts))
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    for text, category in sorted(labels.meanings.items()):
        spellings[category or "no verdict"] += [text] * bool(text)

    preview.shape = "one verdict a row" if labels.long else "one column a validator"
    preview.facts += [
        f"{counted(len(labels.verdicts), 'verdict')} on {counted(len(votes), 'item')}, "
        f"by {counted(len(validators), 'validator')}: {listed(validators)}.",
        f"Labels: {'; '.join(f'{name} ({listed(texts, 4)})' for name, texts in sorted(spellings.items()) if texts)}.",
        *(f"Left out ({reason}): {count:,}." for reason, count in labels.left_out.items()),
        *labels.notes,
    ]
    shown = list(votes)[:ITEMS_SHOWN]
    roles = [role for role in ROLES_SHOWN if any(labels.items[key].get(role) for key in shown)]
    people = list(dict.fromkeys(name for key in shown for name in votes[key]))[:VALIDATORS_SHOWN]
    preview.header = [*map(str.capitalize, roles), *people]
    preview.rows = [
        [*(labels.items[key].get(role, "") for role in roles), *(votes[key].get(name, "") for name in people)]
        for key in shown
    ]
