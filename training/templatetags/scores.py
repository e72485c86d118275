from collections.abc import Mapping
from typing import Any

from django import template

from training.evaluation import wording

register = template.Library()
register.filter("figure", wording.figure)
register.filter("interval", wording.interval)
register.filter("comparison", wording.comparison)


@register.filter
def in_order(metrics: Mapping[str, Any]) -> list[Any]:
    """PostgreSQL does not keep the order of a JSON object's keys."""
    return [metrics[key] for key in wording.METRICS]
