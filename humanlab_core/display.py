"""How results, plans and replays show themselves to a program: as frames, and in brief."""

from collections.abc import Iterable, Sequence
from html import escape
from textwrap import fill
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import pandas as pd

from humanlab_core.errors import InputError
from humanlab_core.phrases import listed

WIDTH, MOST_ROWS, MOST_NOTES = 100, 12, 3
# By a field's type, and whether it may be None.
TYPES: dict[tuple[type, bool], str] = {
    (int, False): "int64",
    (int, True): "Int64",
    (float, False): "float64",
    (float, True): "float64",
    (bool, False): "bool",
}


def frame_of(records: Sequence[Any], kind: type) -> pd.DataFrame:
    """A column for each of `kind`'s fields that is no list, with its type even if it is empty."""
    columns = {}
    for name, hint in get_type_hints(kind).items():
        if get_origin(hint) is not list:
            base, *others = get_args(hint) if isinstance(hint, UnionType) else [hint]
            dtype = TYPES.get((base, NoneType in others), "str")
            columns[name] = pd.Series([getattr(each, name) for each in records], dtype=dtype)
    return pd.DataFrame(columns)


def table_of(owner: object, name: str) -> pd.DataFrame:
    """One of a dataclass's lists of records, as a frame."""
    kinds = {
        field: get_args(hint)[0]
        for field, hint in get_type_hints(type(owner)).items()
        if get_origin(hint) is list and hint != list[str]
    }
    if name not in kinds:
        raise InputError(f"There is no table {name!r}. Ask for {listed(map(repr, kinds), 'or')}.")
    return frame_of(getattr(owner, name), kinds[name])


def with_interval(value: float, low: float | None, high: float | None) -> str:
    return f"{value:z.2f} " + ("[too few]" if low is None else f"[{low:z.2f}, {high:z.2f}]")


class Brief(NamedTuple):
    """`table` holds text. `more` says where the rest is."""

    title: str
    table: pd.DataFrame
    notes: Iterable[str]
    more: str

    def lines_below(self) -> list[str]:
        notes = list(self.notes)
        rows, others = len(self.table) - MOST_ROWS, len(notes) - MOST_NOTES
        left_out = [f"{n:,} more {of}" for n, of in ((rows, "rows"), (others, "notes")) if n > 0]
        not_shown = [f"Not shown: {listed(left_out)}."] if left_out else []
        return [*notes[:MOST_NOTES], *not_shown, self.more]


class ShownBriefly:
    """Prints a few lines, and shows as a table in a notebook."""

    def brief(self) -> Brief:
        raise NotImplementedError

    def __str__(self) -> str:
        brief = self.brief()
        table = [] if brief.table.empty else [brief.table.head(MOST_ROWS).to_string(index=False)]
        below = (fill(line, WIDTH) for line in brief.lines_below())
        return "\n".join([fill(brief.title, WIDTH), *table, *below])

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        brief = self.brief()
        table = "" if brief.table.empty else brief.table.head(MOST_ROWS).to_html(index=False)
        below = "".join(f"<p>{escape(line)}</p>" for line in brief.lines_below())
        # The classes keep Jupyter from reading a user's dollar signs as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(brief.title)}</b></p>'
            f"{table}{below}</div>"
        )
