"""Everything that is said about the agreement on one set of verdicts, as plain data."""

from typing import TypedDict

import numpy as np

from annotation.statistics.coefficients import NO_SHARED_ITEMS, Coefficients, coefficients
from annotation.statistics.conclusion import conclude
from annotation.statistics.estimates import Estimate, undefined
from annotation.statistics.pairs import Pair, pairs
from annotation.statistics.verdicts import Verdicts


class LabelAgreement(TypedDict):
    label: str
    verdicts: int  # on shared items
    agreement: Estimate


class Agreement(Coefficients):
    cohen_kappa: Estimate
    conclusion: str
    items: int
    shared_items: int
    shared_verdicts: int
    validator_count: int
    labels: list[LabelAgreement]
    # With one pair, its matrix. With more: the pairs of verdicts on an item, in both orders.
    confusion: list[list[int]]
    pairs: list[Pair]
    pair_count: int


def agreement(verdicts: Verdicts) -> Agreement:
    counts = verdicts.counts()
    shared = counts[counts.sum(axis=1) > 1]
    given = shared.sum(axis=0)
    values, by_label = coefficients(counts, verdicts.question_of_item())
    listed, pair_count = pairs(verdicts)

    if pair_count == 1:
        kappa, confusion = listed[0]["cohen_kappa"], listed[0]["confusion"]
    else:
        several = "It compares two validators, so each pair has its own."
        kappa = undefined(several if pair_count else NO_SHARED_ITEMS)
        confusion = (shared.T @ shared - np.diag(given)).astype(int).tolist()
    result: Agreement = {
        "observed": values["observed"],
        "cohen_kappa": kappa,
        "fleiss_kappa": values["fleiss_kappa"],
        "krippendorff_alpha": values["krippendorff_alpha"],
        "gwet_ac1": values["gwet_ac1"],
        "conclusion": "",
        "items": len(counts),
        "shared_items": len(shared),
        "shared_verdicts": int(given.sum()),
        "validator_count": len(verdicts.validators),
        "labels": [
            {"label": label, "verdicts": int(count), "agreement": estimate}
            for label, count, estimate in zip(verdicts.labels, given, by_label, strict=True)
        ],
        "confusion": confusion,
        "pairs": listed,
        "pair_count": pair_count,
    }
    result["conclusion"] = conclude(result)
    return result
