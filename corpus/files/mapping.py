"""What the user says about a table, from a command, a form or the API alike."""

import math
from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from engines.errors import InputError

ROLES = ("context", "question", "reference", "candidate", "label")
OPTION_HELP = {
    **{f"{role}_column": f"The column that holds the {role}, or - for none. Default: by its name." for role in ROLES},
    "separator": "What stands between several references in one cell, such as | or ;",
    "pass_mark": "The lowest mark that counts as correct, when the labels are numbers.",
    "correct": "The labels that mean correct, with commas between, such as: A, B",
    "incorrect": "The labels that mean incorrect, with commas between, such as: partly, C",
    "sheet": "The sheet to read, when a workbook has several tables.",
}
LABEL_OPTIONS = ("label_column", "pass_mark", "correct", "incorrect")


@dataclass(frozen=True)
class ColumnMap:
    context: str = ""
    question: str = ""
    reference: str = ""
    candidate: str = ""
    label: str = ""
    separator: str = ""
    pass_mark: float | None = None
    correct: str = ""
    incorrect: str = ""
    sheet: str = ""

    def __post_init__(self) -> None:
        if self.pass_mark is not None and not math.isfinite(self.pass_mark):
            raise InputError("The pass mark must be a number.")

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        given = {key: options[key] for key in OPTION_HELP if options.get(key) is not None}
        return cls(**{key.removesuffix("_column"): value for key, value in given.items()})

    def as_options(self) -> dict[str, Any]:
        return {
            f"{key}_column" if key in ROLES else key: value
            for key, value in asdict(self).items()
            if value not in ("", None)
        }

    @property
    def chosen(self) -> dict[str, str]:
        return {role: getattr(self, role) for role in ROLES if getattr(self, role)}


def add_mapping_arguments(parser: ArgumentParser, labels: bool = True) -> None:
    group = parser.add_argument_group("reading a table")
    for key, text in OPTION_HELP.items():
        if labels or key not in LABEL_OPTIONS:
            group.add_argument(
                "--" + key.replace("_", "-"),
                type=float if key == "pass_mark" else str,
                metavar=key.rpartition("_")[2].upper(),
                help=text,
            )
