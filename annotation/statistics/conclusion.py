"""What to conclude from the coefficients, in plain sentences."""

from typing import TYPE_CHECKING

from annotation.statistics.consensus import DOUBTFUL
from annotation.statistics.wording import point, written

if TYPE_CHECKING:
    from annotation.statistics.agreement import Agreement

# Krippendorff's conventions for reliable and for tentative data.
RELIABLE, TENTATIVE = 0.8, 0.667
# One label this common makes kappa hang on a few items.
DOMINANT_SHARE = 0.85
FEW_ITEMS = 20


def conclude(result: Agreement) -> str:
    observed = result["observed"]
    if observed["value"] is None:
        return "No sample has verdicts from two validators, so agreement cannot be measured."
    shared = "one shared sample" if result["shared_items"] == 1 else f"{result['shared_items']:,} shared samples"
    opening = f"Agreement is {point(observed, percent=True)} on {shared}."
    if result["shared_items"] < FEW_ITEMS:
        return f"{opening} That is too few to conclude anything."

    used = sorted((row for row in result["labels"] if row["verdicts"]), key=lambda r: -r["verdicts"])
    common = used[0]
    if len(used) == 1:
        return (
            f"{opening} Every verdict on them is “{common['label']}”, so kappa is undefined, and "
            "nothing shows whether the validators would agree on a sample of another kind."
        )
    one_pair = result["pair_count"] == 1
    name = "kappa" if one_pair else "alpha"
    corrected = result["cohen_kappa"] if one_pair else result["krippendorff_alpha"]
    value, low = corrected["value"], corrected["low"]
    assert value is not None and low is not None  # Two labels are in use.

    share = common["verdicts"] / result["shared_verdicts"]
    if share >= DOMINANT_SHARE and low < TENTATIVE and observed["value"] >= RELIABLE:
        rare = next((row for row in used[1:] if row["label"] != DOUBTFUL), used[1])
        on_rare = rare["agreement"]["value"] or 0.0
        finding = (
            f"and on the few “{rare['label']}” ones, though those are too few to be sure"
            if on_rare >= TENTATIVE
            else f"but have not shown that they pick the same “{rare['label']}” ones"
        )
        return (
            f"{opening} {name.capitalize()}, {written(corrected)}, "
            f"{'misleads on its own' if value < TENTATIVE else 'is uncertain'}: all but "
            f"{result['shared_verdicts'] - common['verdicts']:,} of the {result['shared_verdicts']:,} verdicts are "
            f"“{common['label']}”, and it rests on those few. Report it with Gwet's AC1, "
            f"{written(result['gwet_ac1'])}. Conclude that the validators agree on most samples, "
            f"{finding} (agreement on that label: {on_rare:.0%})."
        )
    if value >= RELIABLE:
        reading = "the labels are reliable"
    elif value >= TENTATIVE:
        reading = "good enough for tentative conclusions"
    else:
        reading = "too low to rely on one validator's verdict"
    if low < TENTATIVE <= value:
        reading += ", though the interval allows less"
    return f"{opening} Corrected for chance, {name} is {written(corrected)}: {reading}."
