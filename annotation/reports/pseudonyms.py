"""Validators' names stay out of files that get passed around, unless they are asked for."""

from collections.abc import Iterable, Mapping
from typing import Any

from annotation.reports.shape import Report

SIMULATED_MARK = " (simulated)"
NAME_KEYS = {"validator", "validators", "first", "second"}


def pseudonyms(people: Iterable[tuple[str, bool]]) -> dict[str, str]:
    """Number (name, simulated) pairs in the order of joining, so that every export of a study agrees."""
    return {
        name: f"Validator {number}{SIMULATED_MARK * simulated}" for number, (name, simulated) in enumerate(people, 1)
    }


def pseudonyms_in(report: Report) -> dict[str, str]:
    return pseudonyms((row["validator"], row["simulated"]) for row in report["validators"])


def pseudonymous(report: Report) -> Report:
    return _renamed(report, pseudonyms_in(report), is_name=False)


def _renamed(value: Any, names: Mapping[str, str], *, is_name: bool) -> Any:
    if isinstance(value, dict):
        return {key: _renamed(inner, names, is_name=key in NAME_KEYS) for key, inner in value.items()}
    if isinstance(value, list):
        return [_renamed(inner, names, is_name=is_name) for inner in value]
    return names[value] if is_name else value
