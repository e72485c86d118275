"""The few things that a report is laid out with. Each format knows how to draw them."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from annotation.statistics.estimates import Estimate
from annotation.statistics.wording import interval, number, point, written


class Figure(NamedTuple):
    estimate: Estimate
    percent: bool = False

    @property
    def point(self) -> str:
        return point(self.estimate, percent=self.percent)

    @property
    def interval(self) -> str:
        return interval(self.estimate, percent=self.percent)


class Share(NamedTuple):
    value: float


Cell = str | int | float | Share | Figure | None


def cell_words(cell: Cell) -> str:
    match cell:
        case None:
            return "–"
        case str():
            return cell
        case Figure():
            return written(cell.estimate, percent=cell.percent)
        case Share():
            return number(cell.value, percent=True)
        case float():
            return f"{cell:.3g}"
    return f"{cell:,}"


@dataclass
class Table:
    kind: ClassVar[str] = "table"
    title: str
    header: list[str]
    rows: list[list[Cell]]
    note: str = ""
    total: int = 0  # the rows that there are, where only the first are listed
    prose: bool = False  # Its cells are whole sentences, which must wrap.
    scope: dict[str, str] = field(default_factory=dict)  # what it is about, such as {"Dataset": name}

    @property
    def caption(self) -> str:
        return f"{self.title}: {', '.join(self.scope.values())}" if self.scope else self.title

    @property
    def numeric(self) -> list[bool]:
        """Which columns hold no text, and so align right."""
        return [not any(isinstance(row[at], str) for row in self.rows) for at in range(len(self.header))]

    @property
    def footnote(self) -> str:
        cut = f"The first {len(self.rows):,} of {self.total:,} are listed. " if self.total > len(self.rows) else ""
        return (cut + self.note).strip()


@dataclass
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: str
    tone: str = ""  # "warning", "finding", "muted", "heading", or "quote" for text whose line breaks matter


@dataclass
class Chart:
    """Estimates with their intervals. It repeats a table, so formats without pictures skip it."""

    kind: ClassVar[str] = "chart"
    title: str
    rows: list[tuple[str, Estimate]]
    percent: bool = False


@dataclass
class Curves:
    """A job's curves, as `jobs.curves.charts_of` gives them. Only HTML draws them."""

    kind: ClassVar[str] = "curves"
    charts: list[Any]


Block = Table | Paragraph | Chart | Curves


@dataclass
class Section:
    title: str
    blocks: list[Block]
    anchor: str = ""


@dataclass
class Document:
    title: str
    subtitle: str
    sections: list[Section]
