from django import template

from analysis.results.empty import why_empty

register = template.Library()
register.simple_tag(why_empty)


@register.filter
def hundredths(value: float) -> str:
    """Rounded as sentences and commands round, which `floatformat` does not: 0.125 is 0.12."""
    return f"{value:z.2f}"
