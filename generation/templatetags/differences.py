from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from generation.wording import WORD, replaced_runs

register = template.Library()


@register.filter
def marked_against(text: str, other: str) -> SafeString:
    """`text`, with the words that `other` does not have in that place marked."""
    found, parts, at = list(WORD.finditer(text)), [], 0
    for _, first, last, _, _ in replaced_runs(text, other):
        if first < last:
            start, end = found[first].start(), found[last - 1].end()
            parts.append((text[at:start], text[start:end]))
            at = end
    return format_html("{}{}", format_html_join("", "{}<mark>{}</mark>", parts), text[at:])
