"""The columns of a user's trials table: how values may be spelt, and which are refused.

A file and `Trials.from_columns` both pass through `parse_columns`.
"""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from humanlab_core.arrays import Flags, Ints
from humanlab_core.design.tasks import TASKS
from humanlab_core.design.timeline import SIDES
from humanlab_core.errors import InputError

KINDS = ("stability", "rademacher", "recall")
STABILITY, RADEMACHER, RECALL = range(len(KINDS))
REDUCED, FULL = range(len(SIDES))

MARKS = ("simulated", "provisional", "both_sides")  # true of the whole table, if of any row
EMPTY = -1
UNREADABLE = -1.0
LARGEST_COUNT = 1_000_000
LONGEST_TASK_NAME = 100

# What R, pandas and spreadsheets write for a missing value.
MISSING = frozenset(["", "na", "n/a", "#n/a", "nan", "<na>", "null", "none"])
# Spreadsheets write true and false in their own language.
_FLAGS = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], 1),
    **dict.fromkeys(["vero", "wahr", "vrai", "verdadero", "verdadeiro", "waar"], 1),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0"], 0),
    **dict.fromkeys(["falso", "falsch", "faux", "onwaar"], 0),
    **dict.fromkeys(MISSING, EMPTY),
}
# The numbers that may stand for the categories +1 and -1.
_CODINGS = [(1, -1), (1, 0), (1, 2)]
_PLAIN_SIGNS = str.maketrans("−–,", "--.")

Columns = dict[str, NDArray[Any]]


class Cells(NamedTuple):
    """A column as its distinct spellings, so that each is parsed once. `codes` index `texts`."""

    texts: list[str]
    codes: Ints


class Rows(NamedTuple):
    """How messages point to a row: by its number in a `file`, or else by its index."""

    numbers: Ints
    file: str = ""

    def one(self, row: int) -> str:
        return (
            f"{self.file}, row {self.numbers[row]}" if self.file else f"index {self.numbers[row]}"
        )

    def two(self, first: int, second: int) -> str:
        both = f"{self.numbers[first]} and {self.numbers[second]}"
        return f"{self.file}, rows {both}" if self.file else f"indices {both}"

    def refuse(self, faulty: Flags, column: str, cure: str, text: str = "") -> None:
        if faulty.any():
            more = f" (and {faulty.sum() - 1:,} more)" if faulty.sum() > 1 else ""
            fault = f"{text[:40]!r} is not allowed" if text else "it is empty"
            where = f"{self.one(int(faulty.argmax()))}{more}, column `{column}`"
            raise InputError(f"{where}: {fault}. {cure}")


class Parser(NamedTuple):
    """`parse` raises ValueError or KeyError for a text that is not what `expected` describes."""

    expected: str
    parse: Callable[[str], int | str]


def _name(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _task(text: str) -> str:
    name = _name(text)
    if not 0 < len(name) <= LONGEST_TASK_NAME or not name.isprintable():
        raise ValueError
    return name.upper() if name.upper() in TASKS else name


def _number(text: str) -> float:
    # A spreadsheet, or a guard against formulas, may leave an apostrophe before a minus.
    return float(unicodedata.normalize("NFKC", text).removeprefix("'").translate(_PLAIN_SIGNS))


def _count(text: str, least: int = 1) -> int:
    number = _number(text)
    if not number.is_integer() or not least <= number <= LARGEST_COUNT:
        raise ValueError
    return int(number)


def _seconds(text: str) -> float:
    """NaN where it is missing, and `UNREADABLE` for anything else that is not a time."""
    if text.lower() in MISSING:
        return math.nan
    try:
        seconds = _number(text)
    except ValueError:
        return UNREADABLE
    return seconds if 0 <= seconds < math.inf else UNREADABLE


def _or_missing(parse: Callable[[str], int], missing: int) -> Callable[[str], int]:
    return lambda text: missing if text.lower() in MISSING else parse(text)


_FLAG = Parser("true or false", lambda text: _FLAGS[text.lower()])

PARSERS = {
    "kind": Parser("stability, rademacher or recall", lambda text: KINDS.index(text.lower())),
    "task": Parser(f"a name of up to {LONGEST_TASK_NAME} printable characters", _task),
    "n": Parser(f"a whole number from 1 to {LARGEST_COUNT:,}", _count),
    "side": Parser("reduced or full", _or_missing(lambda text: SIDES.index(text.lower()), EMPTY)),
    "included": _FLAG,
    "attempt": Parser(
        "a whole number, or nothing for a student who did not finish",
        _or_missing(lambda text: _count(text, least=0), 0),
    ),
    "spoilt": _FLAG,
    "simulated": _FLAG,
    "provisional": _FLAG,
    "both_sides": _FLAG,
    "study": Parser("a name", _name),
    "condition": Parser("a name", _name),
}
CATEGORIES = ("label", "response")
# Each id column, and the spellings that leave it empty. NA may be a participant's initials.
IDS = {"draw": ("", "NA", "NaN", "nan"), "participant": ("",), "probe": ("",), "seat": ("",)}
REQUIRED = ("kind", "task", "n", "draw", "side", "participant", "probe", "label", "response")
KNOWN = (*PARSERS, *CATEGORIES, *IDS, "seconds")


def parse_columns(cells: Mapping[str, Cells], ids: Mapping[str, Ints], rows: Rows) -> Columns:
    """Checked columns. An id is `EMPTY` where it is missing, and a label or response is 0."""
    columns: Columns = {name: _parse(name, cells[name], rows) for name in PARSERS if name in cells}
    columns |= _categories(cells, rows) | dict(ids)
    if "seconds" in cells:
        texts, codes = cells["seconds"]
        columns["seconds"] = np.array(list(map(_seconds, texts)), np.float64)[codes]
    in_draw = columns["kind"] != RADEMACHER
    rows.refuse(in_draw & (ids["draw"] == EMPTY), "draw", "Only rademacher rows may lack it.")
    rows.refuse(in_draw & (columns["side"] == EMPTY), "side", "Write reduced or full.")
    for name in "participant", "probe":
        rows.refuse(ids[name] == EMPTY, name, f"Give each {name} an id.")
    if (included := columns.get("included")) is not None:
        if (included == 1).any():  # Otherwise the user has marked only the rows to leave out.
            rows.refuse(included == EMPTY, "included", "Write true or false.")
        columns["included"] = included != 0
    for name in columns.keys() & {"spoilt", *MARKS}:
        columns[name] = columns[name] == 1
    return columns


def _parse(name: str, column: Cells, rows: Rows) -> NDArray[Any]:
    values = []
    for code, text in enumerate(column.texts):
        try:
            values.append(PARSERS[name].parse(text))
        except (ValueError, KeyError):
            rows.refuse(column.codes == code, name, f"Write {PARSERS[name].expected}.", text)
    named = name in ("task", "study", "condition")
    return np.array(values, dtype=object if named else np.int64)[column.codes]


def _categories(cells: Mapping[str, Cells], rows: Rows) -> Columns:
    """Labels and responses as 1 and -1. No measure depends on which category is which."""
    spelt = {name: list(map(_category, cells[name].texts)) for name in CATEGORIES}
    counts: Counter[float | str | None] = Counter()
    for name in CATEGORIES:
        for category, count in zip(spelt[name], np.bincount(cells[name].codes), strict=True):
            counts[category] += count
    # The pair that fits the most cells, so that a refusal points at the stray value.
    names = sorted([each for each, _ in counts.most_common() if isinstance(each, str)][:2])
    pairs: list[Sequence[float | str]] = [*_CODINGS, names]
    pair = max(pairs, key=lambda pair: sum(counts[each] for each in pair))
    signs: dict[object, int] = {None: 0} | dict(zip(pair, (1, -1), strict=False))
    cure = (
        f"`label` and `response` share two categories, here {' and '.join(map(repr, pair))}. "
        "Leave the cell empty where there is no right answer, or no response."
    )
    columns = {}
    for name in CATEGORIES:
        texts, codes = cells[name]
        for code, category in enumerate(spelt[name]):
            if category not in signs:
                rows.refuse(codes == code, name, cure, texts[code])
        columns[name] = np.array([signs[each] for each in spelt[name]], np.int64)[codes]
    return columns


def _category(text: str) -> float | str | None:
    if text.lower() in MISSING:
        return None
    try:
        return _number(text)
    except ValueError:
        return _name(text).casefold()
