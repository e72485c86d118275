"""Which column of a table of labels is which, where the names do not say."""

from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

HELP = {
    "item_column": "The column that names the item.",
    "validator_column": "The column that names the validator, if each row is one verdict.",
    "label_column": "The column of verdicts, if each row is one verdict.",
    "question_column": "The column of questions. The items of one question are resampled together.",
    "reference_column": "The column of reference answers.",
    "candidate_column": "The column of the answers that were judged.",
    "claimed_column": "The column of labels that the items claim. Verdicts against them make the error rate.",
    "dataset_column": "The column that splits the items into datasets, each reported on its own.",
    "sheet": "The sheet to read, if a workbook has several.",
    "keep_last": "Where a validator gave an item different labels, count the last row.",
}
ROLES = {name: name.removesuffix("_column") for name in HELP if name.endswith("_column")} | {"label_column": "verdict"}


@dataclass(frozen=True)
class Columns:
    item_column: str = ""
    validator_column: str = ""
    label_column: str = ""
    question_column: str = ""
    reference_column: str = ""
    candidate_column: str = ""
    claimed_column: str = ""
    dataset_column: str = ""
    validators: Sequence[str] = ()  # the validators' columns, if each has one
    sheet: str = ""
    keep_last: bool = False

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        """Take a command's options, a form's or serializer's data, or a job's parameters."""
        return cls(**{field.name: options[field.name] for field in fields(cls) if options.get(field.name)})

    def as_options(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def chosen(self) -> dict[str, str]:
        return {role: getattr(self, name) for name, role in ROLES.items()}


def add_column_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading a table of labels")
    for name, text in HELP.items():
        kind: dict[str, Any] = {"action": "store_true"} if name == "keep_last" else {"metavar": "NAME"}
        group.add_argument(f"--{name.replace('_', '-')}", help=text, **kind)
