"""The options that `report` and `agreement` share."""

from argparse import ArgumentParser

from annotation.reports.precision import DEFAULT_WIDTH
from annotation.statistics.consensus import DAWID_SKENE, METHODS


def add_report_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--names", action="store_true", help="write validators' names to the file, not pseudonyms")
    parser.add_argument(
        "--width",
        type=float,
        default=DEFAULT_WIDTH,
        help=f"say how many more judgments would narrow each interval to this (default: {DEFAULT_WIDTH})",
    )
    parser.add_argument(
        "--method",
        choices=METHODS,
        default=DAWID_SKENE,
        help=f"how items with three or more verdicts get their consensus (default: {DAWID_SKENE})",
    )
