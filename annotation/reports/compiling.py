"""From evidence to the report. Imports numpy, so import it late."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime

from annotation.reports.evidence import Entry, Evidence, Text
from annotation.reports.methods import methods
from annotation.reports.precision import DEFAULT_WIDTH, precision
from annotation.reports.sets import Votes, set_table
from annotation.reports.shape import DatasetReport, Disagreement, Errors, Report, Views
from annotation.statistics.agreement import agreement
from annotation.statistics.consensus import DAWID_SKENE, DOUBTFUL, Consensus, Decision, consensus
from annotation.statistics.lengths import by_length, error_rate, length_threshold
from annotation.statistics.verdicts import Verdicts
from corpus.files.labels import NUMBER

MAX_DISAGREEMENTS = 5000
VERDICTS = {"correct", "incorrect", DOUBTFUL}
SIMULATED = "Some judgments come from simulated validators: programs, not people. They say nothing about quality."
NOT_BLIND = "Validators saw each sample's claimed label, which biases them towards agreeing with it and each other."
UNORDERED = "The labels are taken as unordered categories: 4 against 5 is as much a disagreement as 1 against 5."


def decide(evidence: Evidence, method: str = DAWID_SKENE) -> Consensus[int, str]:
    needed = {key: entry.needed for key, entry in evidence.entries.items() if entry.needed > 1}
    return consensus(evidence.verdicts, evidence.rulings, needed=needed, method=method)


def compile_report(evidence: Evidence, method: str = DAWID_SKENE) -> Report:
    votes: dict[int, dict[str, str]] = {}
    verdicts = defaultdict(list)
    for verdict in evidence.verdicts:
        key, validator, label = verdict
        votes.setdefault(key, {})[validator] = label
        verdicts[evidence.entries[key].dataset].append(verdict)
    entries: defaultdict[str, dict[int, Entry]] = defaultdict(dict)
    for key, entry in evidence.entries.items():
        entries[entry.dataset][key] = entry
    decided = decide(evidence, method)
    given = Counter((validator, label) for _, validator, label in evidence.verdicts)
    totals: Counter[str] = Counter()
    for (validator, _), count in given.items():
        totals[validator] += count

    # A file may hold any categories; the table and the error rate are about answers.
    labels = {label for _, label in given}
    about_answers, scale = labels <= VERDICTS, sum(bool(NUMBER.fullmatch(label)) for label in labels) > 2
    datasets: list[DatasetReport] = [
        {
            "name": name,
            "samples": len(inside),
            "table": set_table(inside, votes) if about_answers else [],
            "agreement": _views(verdicts[name], inside),
            "errors": _errors(inside, votes, decided.decisions) if about_answers else None,
        }
        for name, inside in sorted(entries.items())
    ]
    disputed = [key for key, cast in sorted(votes.items()) if _is_disputed(cast)]
    simulated = any(person["simulated"] and totals[person["validator"]] for person in evidence.people)
    report: Report = {
        "title": evidence.title,
        "made_at": datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S UTC"),
        "plan": evidence.plan,
        "simulated": simulated,
        "notes": [SIMULATED] * simulated + [NOT_BLIND] * (not evidence.blind) + [UNORDERED] * scale + evidence.notes,
        "samples": len(evidence.entries),
        "judgments": len(evidence.verdicts),
        "datasets": datasets,
        "pooled": _views(evidence.verdicts, evidence.entries) if len(datasets) != 1 else None,
        "precision": precision(datasets, DEFAULT_WIDTH),
        "consensus": dict(sorted(Counter(basis for _, basis in decided.decisions.values()).items())),
        "validators": [
            {
                **person,
                "verdicts": totals[person["validator"]],
                "doubts": given[person["validator"], DOUBTFUL],
                "reliability": decided.reliability.get(person["validator"]),
            }
            for person in evidence.people
        ],
        "left_out": evidence.left_out,
        "disagreement_count": len(disputed),
        "disagreements": [
            _disagreement(evidence.entries[key], text, votes[key], decided.decisions[key])
            for key, text in sorted(evidence.texts(disputed[:MAX_DISAGREEMENTS]).items())
        ],
        "rubrics": evidence.rubrics,
        "methods": "",
    }
    report["methods"] = methods(report, evidence)
    return report


def _views(verdicts: list[tuple[int, str, str]], entries: Mapping[int, Entry]) -> Views:
    items, validators, labels = zip(*verdicts, strict=True) if verdicts else ((), (), ())
    coded = Verdicts.of(items, validators, labels, [entries[key].question for key in items])
    sure = coded.without(DOUBTFUL)
    return {"with_doubts": agreement(coded), "without_doubts": None if sure is coded else agreement(sure)}


def _errors(entries: Mapping[int, Entry], votes: Votes, decisions: Mapping[int, Decision]) -> Errors | None:
    claimed = {key: entry for key, entry in entries.items() if entry.claimed}
    if not claimed:
        return None
    drawn = {
        key: entry
        for key, entry in claimed.items()
        if not entry.picked and key in votes and decisions[key].basis != "incomplete"
    }
    outcomes = [
        (entry.words, decisions[key].label != entry.claimed, entry.question)
        for key, entry in drawn.items()
        if decisions[key].label
    ]
    measured = [outcome for outcome in outcomes if outcome[0]]
    return {
        **error_rate(outcomes),
        "judgments": sum(len(votes[key]) for key in drawn),
        "unresolved": len(drawn) - len(outcomes),
        "picked": sum(entry.picked for entry in claimed.values()),
        "by_length": by_length(measured),
        "threshold": length_threshold(measured),
    }


def _is_disputed(cast: dict[str, str]) -> bool:
    labels = set(cast.values())
    return len(labels) > 1 or DOUBTFUL in labels


def _disagreement(entry: Entry, text: Text, cast: dict[str, str], decision: Decision) -> Disagreement:
    return {
        "item": entry.name,
        "dataset": entry.dataset,
        "question": text.question,
        "references": text.references,
        "candidate": text.candidate,
        "claimed": entry.claimed,
        "verdicts": [
            {"validator": validator, "verdict": label, "note": text.notes.get(validator, "")}
            for validator, label in sorted(cast.items())
        ],
        "consensus": decision.label,
        "basis": decision.basis,
    }
