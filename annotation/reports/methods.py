"""The methods paragraph of a paper. It states only what this report did, and names nobody."""

from collections import Counter
from importlib.metadata import version

from annotation.reports.evidence import ONE_DATASET, Evidence
from annotation.reports.shape import DatasetReport, Report, overall
from annotation.statistics.consensus import DAWID_SKENE, DOUBTFUL, RULING
from annotation.statistics.resampling import RESAMPLES
from annotation.statistics.wording import series, significance, written
from corpus.models import counted


def methods(report: Report, evidence: Evidence) -> str:
    if not report["judgments"]:
        return "Nothing has been judged yet."
    sentences = [*_design(report, evidence), *_analysis(report, evidence)]
    sentences += filter(None, (_result(dataset) for dataset in report["datasets"]))
    sentences.append(f"The analysis used AnswerLab {version('answerlab')}.")
    return " ".join(sentences)


def _design(report: Report, evidence: Evidence) -> list[str]:
    active = [row for row in report["validators"] if row["verdicts"]]
    who = counted(len(active), "validator")
    if programs := sum(row["simulated"] for row in active):
        who += f" ({'all' if programs == len(active) else programs} simulated by a program)"
    judged = counted(len({row[0] for row in evidence.verdicts}), "sample")
    given = f"In all, {who} gave {counted(report['judgments'], 'judgment')} on {judged}"
    if evidence.plan == "imported":
        return [f"{given}."]

    entries = evidence.entries.values()
    source = series([f"{counted(row['samples'], 'sample')} from “{row['name']}”" for row in report["datasets"]])
    if picked := sum(entry.picked for entry in entries):
        drawn = f"We studied {source}, of which {picked:,} were picked for review and not drawn at random."
    else:
        drawn = f"We drew {source} at random (seed {evidence.seed}), keeping the distribution of answer length."
    if evidence.plan == "sets":
        sizes = Counter(entry.set for entry in entries)
        plan = (
            f"Set I ({counted(sizes['I'], 'sample')}) went to one validator, Set II ({sizes['II']:,}) to another, "
            f"and Set III ({sizes['III']:,}) to both, independently."
        )
    else:
        sizes_by_need = sorted(Counter(entry.needed for entry in entries).items())
        parts = [f"{counted(size, 'sample')} to {counted(needed, 'validator')} each" for needed, size in sizes_by_need]
        plan = f"We assigned {series(parts)}."
    sight = "without seeing" if evidence.blind else "while seeing"
    return [
        drawn,
        plan,
        f"Following a written rubric, validators marked each candidate answer correct, incorrect or doubtful, "
        f"{sight} its claimed label.",
        f"{given}.",
    ]


def _analysis(report: Report, evidence: Evidence) -> list[str]:
    sentences = []
    if left_out := sum(report["left_out"].values()):
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in report["left_out"].items())
        sentences.append(f"We left out {counted(left_out, 'further judgment')} ({reasons}).")
    views = overall(report)
    grouped = len({entry.question for entry in evidence.entries.values()}) < len(evidence.entries)
    if views["with_doubts"]["shared_items"]:
        doubts = f", with “{DOUBTFUL}” as a category" if views["without_doubts"] else ""
        sentences.append(
            f"Agreement was computed on each validator's last verdict, before adjudication{doubts}. Its 95% intervals, "
            f"in brackets, come from a Bayesian bootstrap ({RESAMPLES:,} resamples) of "
            f"{'questions' if grouped else 'samples'}."
        )
    if any(dataset["errors"] for dataset in report["datasets"]):
        bases = ["a researcher's ruling"] * (RULING in report["consensus"])
        bases += ["the Dawid-Skene model"] * (DAWID_SKENE in report["consensus"])
        chosen = "taken as drawn at random" if evidence.plan == "imported" else "drawn at random"
        sentences.append(
            f"The error rate is the share of samples, {chosen}, whose consensus (by "
            f"{series([*bases, 'majority'], 'or')}) contradicts their claimed label, with a 95% Wilson interval"
            f"{' widened for samples that share a question' * grouped}; ties and doubts were left unresolved."
        )
    if any(dataset["errors"] and dataset["errors"]["threshold"] for dataset in report["datasets"]):
        sentences.append("Length thresholds maximise the likelihood, and were tested by permutation over all cuts.")
    return sentences


def _result(dataset: DatasetReport) -> str:
    result, errors = dataset["agreement"]["with_doubts"], dataset["errors"]
    findings = []
    if result["shared_items"]:
        shared = counted(result["shared_items"], "shared sample")
        findings.append(f"observed agreement on {shared} was {written(result['observed'], percent=True)}")
        if result["pair_count"] == 1:
            findings.append(f"Cohen's kappa was {written(result['cohen_kappa'])}")
        else:
            findings.append(f"Krippendorff's alpha was {written(result['krippendorff_alpha'])}")
        findings.append(f"Gwet's AC1 was {written(result['gwet_ac1'])}")
    if errors and errors["samples"]:
        share = f"{errors['errors']:,} of {errors['samples']:,}"
        findings.append(f"the error rate was {share}, or {written(errors['rate'], percent=True)}")
        if cut := errors["threshold"]:
            findings[-1] += (
                f", with errors concentrated in references of more than {counted(cut['words'], 'word')} "
                f"({significance(cut['p_value'])})"
            )
    scope = "Overall" if dataset["name"] == ONE_DATASET else f"For “{dataset['name']}”"
    return f"{scope}, {series(findings)}." if findings else ""
