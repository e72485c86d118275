"""The part of the layout that is about one dataset: the thesis's table, agreement and errors."""

from typing import TYPE_CHECKING, Any, cast

from annotation.reports.blocks import Block, Cell, Chart, Figure, Paragraph, Table
from annotation.reports.shape import DatasetReport, Errors, SetRow, Views
from annotation.statistics.consensus import DOUBTFUL
from annotation.statistics.estimates import Estimate, undefined
from annotation.statistics.wording import COEFFICIENTS, number, series, significance, written
from corpus.models import counted

if TYPE_CHECKING:
    from annotation.statistics.agreement import Agreement

SET_COLUMNS = {
    "generated_correct": "Generated correct",
    "generated_wrong": "Generated wrong",
    "judged_correct": "Judged correct",
    "judged_incorrect": "Judged incorrect",
    "doubtful": "Doubtful",
    "disagreed": "Disagreed",
    "waiting": "Not yet judged",
}
INTERVALS = "95% intervals are in brackets."
WITHOUT_DOUBTS = "Doubts left out"


def headline(datasets: list[DatasetReport]) -> Table:
    results = [dataset["agreement"]["with_doubts"] for dataset in datasets]
    corrected = "cohen_kappa" if all(result["pair_count"] <= 1 for result in results) else "krippendorff_alpha"
    keys = ["observed", corrected, "gwet_ac1"]
    header = ["Dataset", "Samples", "Shared", *(COEFFICIENTS[key] for key in keys)]
    rows: list[list[Cell]] = [
        [dataset["name"], dataset["samples"], result["shared_items"], *(_figure(result, key) for key in keys)]
        for dataset, result in zip(datasets, results, strict=True)
    ]
    if any(dataset["errors"] for dataset in datasets):
        header.append("Error rate")
        for row, dataset in zip(rows, datasets, strict=True):
            row.append(Figure(dataset["errors"]["rate"], percent=True) if dataset["errors"] else None)
    return Table("Results by dataset", header, rows, f"Shared samples have two or more verdicts. {INTERVALS}")


def dataset_blocks(dataset: DatasetReport, most: int | None) -> list[Block]:
    name = dataset["name"]
    blocks: list[Block] = [_set_table(dataset["table"], name)] if dataset["table"] else []
    blocks += agreement_blocks(dataset["agreement"], name, most)
    return blocks + (_error_blocks(dataset["errors"], name) if dataset["errors"] else [])


def agreement_blocks(views: Views, name: str, most: int | None, *, brief: bool = False) -> list[Block]:
    result, sure = views["with_doubts"], views["without_doubts"]
    blocks: list[Block] = [] if brief else [Paragraph(result["conclusion"], "finding")]
    if not result["shared_items"]:
        return blocks
    scope = {"Dataset": name}
    shown = {"Estimate": result}
    if sure and any(_figure(result, key).point != _figure(sure, key).point for key in COEFFICIENTS):
        shown[WITHOUT_DOUBTS] = sure
    rows: list[list[Cell]] = [
        [title, *(_figure(view, key) for view in shown.values())] for key, title in COEFFICIENTS.items()
    ]
    reasons: dict[str, list[str]] = {}
    for key, title in COEFFICIENTS.items():
        for reason in {_figure(view, key).estimate.get("reason", "") for view in shown.values()} - {""}:
            reasons.setdefault(reason, []).append(title)
    notes = [f"{series(titles)}: {reason}" for reason, titles in sorted(reasons.items())]
    if sure:
        left = f"leaves {sure['shared_items']:,} of {result['shared_items']:,} samples shared"
        effect = left if WITHOUT_DOUBTS in shown else "gives the same values"
        notes.insert(0, f"The estimate counts doubtful as a category. Leaving doubts out {effect}.")
    blocks.append(Table("Agreement", ["Coefficient", *shown], rows, " ".join([*notes, INTERVALS]), scope=scope))
    if brief:
        return blocks
    blocks.append(
        Chart("Agreement, with 95% intervals", [(t, _figure(result, k).estimate) for k, t in COEFFICIENTS.items()])
    )
    blocks += [_confusion(result, scope), _by_label(shown, scope)]
    return [*blocks, _pairs(shown, scope, most)] if result["pair_count"] > 1 else blocks


def _figure(result: Agreement, key: str) -> Figure:
    return Figure(cast(dict[str, Estimate], result)[key], percent=key == "observed")


def _set_table(table: list[SetRow], name: str) -> Table:
    counts = cast(list[dict[str, Any]], table)
    used = {key for key in SET_COLUMNS if any(row[key] for row in counts)} | {"doubtful"}
    if used & {"judged_correct", "judged_incorrect"}:
        used |= {"judged_correct", "judged_incorrect"}
    if "judged_correct" not in used or used & {"generated_correct", "generated_wrong"}:
        used |= {"generated_correct", "generated_wrong"}
    keys = [key for key in SET_COLUMNS if key in used]
    rows = [
        [row["set"], _who(row["set"], row["validators"]), row["samples"], *(row[k] for k in keys)] for row in counts
    ]
    note = "A shared sample counts once: under a verdict when all gave it, under doubtful when anyone doubted."
    if "generated_correct" in used:
        note = f"Generated correct means that the verdict confirms the claimed label. {note}"
    header = ["Set", "Validator", "Samples", *(SET_COLUMNS[key] for key in keys)]
    return Table("Validation summary", header, rows, note, scope={"Dataset": name})


def _who(set_name: str, validators: list[str]) -> str:
    if set_name == "III" and len(validators) == 2:
        return "Both"
    return ", ".join(validators) or "–" if len(validators) <= 3 else counted(len(validators), "validator")


def _confusion(result: Agreement, scope: dict[str, str]) -> Table:
    doubts_last = sorted(enumerate(result["labels"]), key=lambda pair: pair[1]["label"] == DOUBTFUL)
    used = {at: row["label"] for at, row in doubts_last if row["verdicts"]}
    if result["pair_count"] == 1:
        note = f"Rows: {result['pairs'][0]['first']}. Columns: {result['pairs'][0]['second']}."
    else:
        note = "Every pair of verdicts on one sample, counted in both orders."
    rows: list[list[Cell]] = [[used[row], *(result["confusion"][row][at] for at in used)] for row in used]
    return Table("Confusion matrix", ["Verdict", *used.values()], rows, note, scope=scope)


def _by_label(shown: dict[str, Agreement], scope: dict[str, str]) -> Table:
    found = [{row["label"]: Figure(row["agreement"], True) for row in view["labels"]} for view in shown.values()]
    rows: list[list[Cell]] = [
        [row["label"], row["verdicts"], *(view.get(row["label"]) for view in found)]
        for row in next(iter(shown.values()))["labels"]
        if row["verdicts"]
    ]
    note = "When one validator gives this label, how often another does too."
    return Table("Agreement on each label", ["Label", "Verdicts", *shown], rows, note, scope=scope)


def _pairs(shown: dict[str, Agreement], scope: dict[str, str], most: int | None) -> Table:
    result, *others = shown.values()
    header = ["Validator", "With", "Shared", COEFFICIENTS["observed"], COEFFICIENTS["cohen_kappa"]]
    sure = [{(pair["first"], pair["second"]): pair["cohen_kappa"] for pair in view["pairs"]} for view in others]
    rows: list[list[Cell]] = [
        [
            *(pair["first"], pair["second"], pair["items"]),
            *(Figure(pair["observed"], True), Figure(pair["cohen_kappa"])),
            *(Figure(view.get((pair["first"], pair["second"]), undefined(""))) for view in sure),
        ]
        for pair in result["pairs"][:most]
    ]
    note = "Kappa is undefined where a pair gave one label only." * any(
        isinstance(cell, Figure) and cell.estimate["value"] is None for row in rows for cell in row
    )
    header += ["Kappa, doubts left out"] * len(sure)
    return Table("Pairs of validators", header, rows, note, total=result["pair_count"], scope=scope)


def _error_blocks(errors: Errors, name: str) -> list[Block]:
    sentences = []
    if errors["samples"]:
        sentences.append(
            f"The claimed label is wrong for {errors['errors']:,} of {counted(errors['samples'], 'resolved sample')}: "
            f"{written(errors['rate'], percent=True)}."
        )
    else:
        sentences.append("There is no error rate, as no sample drawn at random has been resolved.")
    if unresolved := errors["unresolved"]:
        worst = number((errors["errors"] + unresolved) / (errors["samples"] + unresolved), percent=True)
        sentences.append(f"Counting {counted(unresolved, 'unresolved sample')} as wrong would give {worst}.")
    if errors["picked"]:
        sentences.append(f"Left out, as picked and not drawn at random: {counted(errors['picked'], 'sample')}.")
    if threshold := errors["threshold"]:
        above, below = threshold["above"], threshold["below"]
        sentences.append(
            f"Errors concentrate above {counted(threshold['words'], 'word')}: {above['errors']:,} of "
            f"{above['samples']:,} there, against {below['errors']:,} of {below['samples']:,} "
            f"({significance(threshold['p_value'])})."
        )
    elif errors["by_length"]:
        sentences.append("No length above which errors concentrate can be detected.")
    blocks: list[Block] = [Paragraph(" ".join(sentences), "finding")]
    if bands := errors["by_length"]:
        rows: list[list[Cell]] = [
            [band["words"], band["samples"], band["errors"], Figure(band["rate"], True)] for band in bands
        ]
        header = ["Words in reference", "Samples", "Errors", "Error rate"]
        blocks.append(Table("Errors by answer length", header, rows, scope={"Dataset": name}))
        points = [(f"{band['words']} words", band["rate"]) for band in bands]
        blocks.append(Chart("Error rate by answer length, with 95% intervals", points, percent=True))
    return blocks
