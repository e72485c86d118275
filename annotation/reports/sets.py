"""The thesis's table: how the samples of each set fared, before any ruling."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from annotation.reports.evidence import Entry
from annotation.reports.shape import SetRow
from annotation.statistics.consensus import DOUBTFUL

Votes = Mapping[int, dict[str, str]]


def set_table(entries: Mapping[int, Entry], votes: Votes) -> list[SetRow]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    validators: defaultdict[str, set[str]] = defaultdict(set)
    for key, entry in entries.items():
        cast = votes.get(key, {})
        name = entry.set or ("Single" if entry.needed == 1 else "Shared")
        counts[name][_fate(entry, cast)] += 1
        validators[name].update(cast)
    return [
        {
            "set": name,
            "validators": sorted(validators[name]),
            "samples": count.total(),
            "generated_correct": count["generated correct"],
            "generated_wrong": count["generated wrong"],
            "judged_correct": count["correct"],
            "judged_incorrect": count["incorrect"],
            "doubtful": count["doubtful"],
            "disagreed": count["disagreed"],
            "waiting": count["waiting"],
        }
        for name, count in sorted(counts.items(), key=lambda row: (row[0] == "Shared", row[0]))
    ]


def _fate(entry: Entry, cast: dict[str, str]) -> str:
    labels = set(cast.values())
    if len(cast) < entry.needed:
        return "waiting"
    if DOUBTFUL in labels:
        return "doubtful"
    if len(labels) > 1:
        return "disagreed"
    if entry.claimed:
        return "generated correct" if entry.claimed in labels else "generated wrong"
    return labels.pop()
