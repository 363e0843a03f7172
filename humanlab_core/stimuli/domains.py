"""Domains hold items with numeric attributes; rules label them."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from itertools import permutations, product
from typing import Any, Literal, Self

from humanlab_core.numbers import is_number

Display = Literal["text", "picture"]

# What people write, in any case, for an item with no label, and for the label +1.
NO_LABEL = ("", "na", "n/a", "#n/a", "nan", "?")
POSITIVE_LABELS = ("1", "+", "yes", "true")


@dataclass(frozen=True, eq=False)
class Domain:
    """Distinct items, each a word or a picture's file name, and a column for each attribute.

    A lab's pictures also have their `file_names`, and all the `columns` of their table, each of
    numbers or of text. Those may hold labels and roles, so learners are given `attributes` alone.
    """

    display: Display
    items: tuple[str, ...]
    attributes: Mapping[str, tuple[float, ...]]
    columns: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    file_names: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def index(self) -> dict[str, int]:
        return {item: position for position, item in enumerate(self.items)}

    @property
    def table(self) -> Mapping[str, tuple[Any, ...]]:
        """Where no columns were kept, the attributes are all that there is."""
        return self.columns or self.attributes

    @property
    def attribute_rows(self) -> list[tuple[float, ...]]:
        """For learners. Items with no attribute are all alike, as if they had one constant."""
        return list(self.attributes.values()) or [(0,) * len(self.items)]

    def name_of(self, item: str) -> str:
        return self.file_names.get(item, item)

    def heading(self, column: str) -> str | None:
        """The table's own spelling of a column's name, given in any case."""
        return next((name for name in self.table if name.casefold() == column.casefold()), None)

    def texts(self, column: str) -> list[str]:
        cells = self.table[self.heading(column) or column]
        return [cell if isinstance(cell, str) else f"{cell:z.15g}" for cell in cells]

    def first_without_number(self, column: str) -> str | None:
        """The name of the first item that has no number in the column."""
        cells = zip(self.items, self.texts(column), strict=True)
        return next((self.name_of(item) for item, text in cells if not is_number(text)), None)

    def withholding(self, columns: Collection[str]) -> Self:
        """With every column of numbers as an attribute, except these."""
        withheld = set(map(self.heading, columns))
        attributes = {
            name: cells
            for name, cells in self.table.items()
            if name not in withheld and not isinstance(cells[0], str)
        }
        if attributes.keys() == self.attributes.keys():
            return self
        return replace(self, attributes=attributes, columns=self.table)


@dataclass(frozen=True)
class Range:
    """Labels +1 the items whose attribute lies from `low` to `high`, both included."""

    attribute: str
    low: float = -math.inf
    high: float = math.inf

    def labels(self, domain: Domain) -> tuple[int, ...]:
        values = domain.attributes[self.attribute]
        return tuple(1 if self.low <= value <= self.high else -1 for value in values)


@dataclass(frozen=True)
class UpperHalf:
    """Labels +1 the upper half of an attribute. Tied items stay together, on the nearer side."""

    attribute: str

    def as_range(self, domain: Domain) -> Range:
        values = sorted(domain.attributes[self.attribute])
        first_places = {value: place for place, value in reversed(list(enumerate(values)))}
        border = min(first_places, key=lambda v: (abs(first_places[v] - len(values) // 2), v))
        return Range(self.attribute, low=border)

    def labels(self, domain: Domain) -> tuple[int, ...]:
        return self.as_range(domain).labels(domain)


@dataclass(frozen=True)
class Kinds:
    """Labels +1 the items of some kinds. A kind is spelt by its attributes, each 0 or 1."""

    kinds: tuple[str, ...]

    def labels(self, domain: Domain) -> tuple[int, ...]:
        return tuple(1 if kind in self.kinds else -1 for kind in kinds_of(domain))


@lru_cache(maxsize=16)
def kinds_of(domain: Domain) -> list[str]:
    by_item = zip(*domain.attributes.values(), strict=True)
    return ["".join(str(int(value)) for value in values) for values in by_item]


@cache
def rearrangements(rule: Kinds) -> list[Kinds]:
    """The rules that have its structure: attributes may trade places, and each may swap 0 and 1.

    >>> [each.kinds for each in rearrangements(Kinds(("00", "01")))]
    [('00', '01'), ('00', '10'), ('01', '11'), ('10', '11')]
    """
    return sorted(attribute_orders(rule), key=lambda each: each.kinds)


@cache
def attribute_orders(rule: Kinds) -> dict[Kinds, tuple[int, ...]]:
    """For each rearrangement, which of the rule's attributes stands in each of its places."""
    places, orders = range(len(rule.kinds[0])), dict[Kinds, tuple[int, ...]]()
    for order, digits in product(permutations(places), product(("01", "10"), repeat=len(places))):
        kinds = ("".join(digits[at][int(kind[at])] for at in order) for kind in rule.kinds)
        orders.setdefault(Kinds(tuple(sorted(kinds))), order)
    return orders


@dataclass(frozen=True)
class LabelColumn:
    """Labels items by a column of two values, in any case. An item with neither is labelled 0."""

    column: str

    def values(self, domain: Domain) -> list[str]:
        """First the one that is +1: a yes or a 1, or else the first in alphabetical order."""
        spellings = {text.casefold(): text for text in reversed(domain.texts(self.column))}
        keys = sorted(spellings, key=lambda key: (key not in POSITIVE_LABELS, key))
        return [spellings[key] for key in keys if key not in NO_LABEL]

    def labels(self, domain: Domain) -> tuple[int, ...]:
        signs = dict(zip(map(str.casefold, self.values(domain)), (1, -1), strict=True))
        return tuple(signs.get(text.casefold(), 0) for text in domain.texts(self.column))


Rule = Range | UpperHalf | Kinds | LabelColumn
