"""How estimates are named and written, on every page and in every file."""

from annotation.statistics.estimates import Estimate

COEFFICIENTS = {
    "observed": "Observed agreement",
    "cohen_kappa": "Cohen's kappa",
    "fleiss_kappa": "Fleiss' kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
    "gwet_ac1": "Gwet's AC1",
}


def number(value: float, *, percent: bool = False) -> str:
    # The format's "z" writes a negative zero as a zero.
    return f"{value:z.1%}" if percent else f"{value:z.2f}"


def interval(estimate: Estimate, *, percent: bool = False) -> str:
    low, high = estimate["low"], estimate["high"]
    if low is None or high is None:
        return ""
    return f"{number(low, percent=percent)} to {number(high, percent=percent)}"


def point(estimate: Estimate, *, percent: bool = False) -> str:
    value = estimate["value"]
    return "undefined" if value is None else number(value, percent=percent)


def written(estimate: Estimate, *, percent: bool = False) -> str:
    """Return "0.73 (0.70 to 0.77)", or "undefined"."""
    if estimate["value"] is None:
        return point(estimate)
    return f"{point(estimate, percent=percent)} ({interval(estimate, percent=percent)})"


def significance(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def series(parts: list[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
