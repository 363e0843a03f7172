"""The kinds of step, a module for each. `kind.Kind` says what such a module declares.

The kind called NAME is `KIND` in NAME.py here, and its page is templates/student/NAME.jinja.
`design.timeline` says where it comes in the questionnaire.
"""

from functools import cache
from importlib import import_module

from humanlab_core.steps.kind import Kind


@cache
def kind_named(name: str) -> Kind:
    kind: Kind = import_module(f"{__name__}.{name}").KIND
    return kind
