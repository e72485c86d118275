"""Answers that are one number, perhaps with a unit."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Self

_DECIMAL = r"(?:[1-9]\d{0,2}(?:,\d{3}){1,8}|\d{1,24})(?:\.\d{1,24})?|\.\d{1,24}"
_QUANTITY = re.compile(rf"([$€£]?)(-?(?:\d{{1,24}}/[1-9]\d{{0,23}}|{_DECIMAL})) ?([^\d\s]*)", re.ASCII)


@dataclass(frozen=True)
class Quantity:
    value: Fraction
    step: Fraction  # What it may have been rounded to: 0.01 for 3.14, and 100 for 4,500.
    unit: str

    @classmethod
    def read(cls, text: str) -> Self | None:
        if not (found := _QUANTITY.fullmatch(text)):
            return None
        currency, number, unit = found.groups()
        number = number.replace(",", "")
        step = 0 if "/" in number else Fraction(10) ** int(Decimal(number).normalize().as_tuple().exponent)
        return cls(Fraction(number), Fraction(step), currency + unit)

    def differs(self, other: Self) -> bool:
        """For certain: in the same unit, and by more than rounding."""
        gap = abs(self.value - other.value)
        return self.unit == other.unit and gap > 0 and gap >= max(self.step, other.step)
