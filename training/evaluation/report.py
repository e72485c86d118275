"""A grader's scores beside its rivals' and two baselines, as plain data."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from engines.lexical import recall
from training.graders.answers import Grade, Labelled
from training.graders.metrics import Verdicts, compare, measure

Report = dict[str, Any]

PEOPLE, SIMULATED, GENERATED = "Labelled by people", "Labelled by simulated validators", "Labelled by their generator"
MISTAKES, MISTAKE_CHARACTERS = 200, 1500
LENGTHS = ((4, "1 to 4 words"), (9, "5 to 9 words"), (24, "10 to 24 words"))


def make_report(rows: Sequence[Labelled], graded: Sequence[tuple[str, Sequence[Grade]]]) -> Report:
    """`graded` names each grader with its grades, the one being judged first. The first section is the headline."""
    by_label_source = _grouped(rows, _label_source)
    order = [title for title in (PEOPLE, SIMULATED, GENERATED) if title in by_label_source]
    grades = graded[0][1]
    wrong = [at for at, row in enumerate(rows) if grades[at].correct != row.correct]
    # People's labels first: a generator's claim that the grader disputes is often the generator's mistake.
    wrong.sort(key=lambda at: (not rows[at].human, -abs(grades[at].probability - 0.5)))
    breakdowns = {"Dataset": lambda row: row.dataset, "Generator": _generator, "Reference length": _length}
    return {
        "rows": len(rows),
        "sections": [_section(title, rows, by_label_source[title], graded) for title in order],
        "breakdowns": [
            {"title": title, "groups": _breakdown(rows, grades, group)}
            for title, group in breakdowns.items()
            if len(_grouped(rows, group)) > 1
        ],
        "mistake_count": len(wrong),
        "mistakes": [_mistake(rows[at], grades[at]) for at in wrong[:MISTAKES]],
    }


def _section(title: str, rows: Sequence[Labelled], chosen: list[int], graded: Sequence[tuple[str, Any]]) -> Report:
    own = [rows[at] for at in chosen]
    majority = Grade(sum(row.correct for row in own) / len(own))
    entries = [
        *((name, [grades[at] for at in chosen]) for name, grades in graded),
        (
            "word overlap",
            [Grade(max(recall(text, row.answer.candidate) for text in row.answer.references)) for row in own],
        ),
        ("majority class", [majority] * len(own)),
    ]
    verdicts = [_verdicts(own, grades) for _, grades in entries]
    return {
        "title": title,
        "rows": len(own),
        "graders": [
            {"name": name, "metrics": measure(each), "paired": compare(verdicts[0], each) if number else None}
            for number, ((name, _), each) in enumerate(zip(entries, verdicts, strict=True))
        ],
    }


def _breakdown(rows: Sequence[Labelled], grades: Sequence[Grade], group: Callable[[Labelled], str]) -> list[Report]:
    groups = []
    for name, members in _grouped(rows, group).items():
        for human in (True, False):
            if chosen := [at for at in members if rows[at].human == human]:
                verdicts = _verdicts([rows[at] for at in chosen], [grades[at] for at in chosen])
                groups.append({"name": name, "human": human, "rows": len(chosen), "metrics": measure(verdicts)})
    return sorted(groups, key=lambda each: (not each["human"], _number(each["name"]), each["name"]))


def _number(name: str) -> int:
    first = name.partition(" ")[0]
    return int(first) if first.isdecimal() else 0


def _verdicts(rows: Sequence[Labelled], grades: Sequence[Grade]) -> Verdicts:
    return Verdicts.of([row.correct for row in rows], grades, [row.group for row in rows])


def _grouped(rows: Sequence[Labelled], group: Callable[[Labelled], str]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for at, row in enumerate(rows):
        groups[group(row)].append(at)
    return groups


def _label_source(row: Labelled) -> str:
    return PEOPLE if row.human else SIMULATED if row.simulated else GENERATED


def _generator(row: Labelled) -> str:
    return row.generator or "(imported)"


def _length(row: Labelled) -> str:
    words = len(row.answer.references[0].split())
    return next((name for most, name in LENGTHS if words <= most), "25 words or more")


def _mistake(row: Labelled, grade: Grade) -> Report:
    return {
        "question": row.answer.question[:MISTAKE_CHARACTERS],
        "references": [text[:MISTAKE_CHARACTERS] for text in row.answer.references[:3]],
        "candidate": row.answer.candidate[:MISTAKE_CHARACTERS],
        "label": "correct" if row.correct else "incorrect",
        "label_source": _label_source(row),
        "dataset": row.dataset,
        **grade.as_json(),
    }
