"""The builder has hundreds of inputs, and nearly all look the same on every visit."""

from hashlib import sha256
from typing import Any

from django.core.cache import cache
from django.forms.renderers import DjangoTemplates
from django.http import HttpRequest

LONGEST_TO_KEEP = 10_000  # characters; a menu of tasks fits


class RememberingRenderer(DjangoTemplates):
    """An input's markup is kept under all that its template reads, so it is never stale."""

    def render(
        self, template_name: str, context: dict[str, Any], request: HttpRequest | None = None
    ) -> str:
        described = repr((template_name, context))
        if "widget" not in context or len(described) > LONGEST_TO_KEEP:
            return super().render(template_name, context, request)
        key = f"input-{sha256(described.encode()).hexdigest()}"
        markup: str | None = cache.get(key)
        if markup is None:
            markup = super().render(template_name, context, request)
            cache.set(key, markup, timeout=None)
        return markup


RENDERER = RememberingRenderer()
