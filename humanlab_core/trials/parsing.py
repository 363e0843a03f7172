"""How the values of a user's trials table may be spelt, and which are refused.

A file and `Trials.from_columns` both pass through `parse_cells`. Cells are categorical text, so
each spelling is parsed once, however many rows hold it.
"""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from humanlab_core.design.tasks import TASKS
from humanlab_core.errors import InputError
from humanlab_core.numbers import parse_number
from humanlab_core.phrases import counted, listed
from humanlab_core.trials.columns import (
    IN_DRAWS,
    KINDS,
    KNOWN,
    LARGEST_COUNT,
    MARKS,
    OF_GUESSES,
    OPTIONAL,
    REQUIRED,
    SIDE_NAMES,
)

LONGEST_TASK_NAME = 100

# What R, pandas and spreadsheets write for a missing value.
MISSING = frozenset(["", "na", "n/a", "#n/a", "nan", "<na>", "nat", "null", "none"])
# Spreadsheets write true and false in their own language.
TRUE = {"true", "t", "yes", "y", "1", "1.0"}
TRUE |= {"vero", "wahr", "vrai", "verdadero", "verdadeiro", "waar"}
FALSE = {"false", "f", "no", "n", "0", "0.0", "falso", "falsch", "faux", "onwaar"}
# The numbers that may stand for the categories +1 and -1.
CODINGS = [(1, -1), (1, 0), (1, 2)]
NO_DRAW = ("", "NA", "NaN", "nan")  # for the other ids, NA may be someone's initials

# Takes a column of cells, and whether its numbers are whole. Gives NaN where a cell is no number.
NumberReader = Callable[[pd.Series, bool], pd.Series]


def plain_numbers(column: pd.Series, whole: bool) -> pd.Series:
    """For cells that come from no file, so that nothing can settle what 1,200 means."""
    return _each(column, _number, float)


def place(file: str, *rows: Any) -> str:
    """How a message points to rows: by their numbers in a file, or else by their indices."""
    one, several = (f"{file}, row", f"{file}, rows") if file else ("index", "indices")
    return f"{several if rows[1:] else one} {listed(rows)}"


def as_cells(columns: Mapping[str, Any]) -> pd.DataFrame:
    """Python's values, spelt as a file would spell them."""
    if unknown := [name for name in columns if name not in (*REQUIRED, *OPTIONAL)]:
        raise InputError(f"A trials table has no column `{unknown[0]}`.")
    if missing := [f"`{name}`" for name in REQUIRED if name not in columns]:
        raise InputError(f"A trials table also needs {listed(missing)}.")
    for name, column in columns.items():
        if not pd.api.types.is_list_like(column) or getattr(column, "ndim", 1) != 1:
            raise InputError(f"`{name}` must be a list or an array, with one value for each row.")
        if len(column) != (rows := len(columns["kind"])):
            raise InputError(
                f"`{name}` has {counted(len(column), 'value')}, and `kind` has {rows:,}."
            )
    cells = pd.DataFrame({name: _spelt(column) for name, column in columns.items()})
    if "0" not in cells.response.cat.categories:
        cells["label"] = _respelt(cells.label, lambda text: "" if text == "0" else text)
    return cells


def _spelt(column: Any) -> pd.Series:
    codes, values = pd.factorize(pd.Series(column, dtype=object), use_na_sentinel=False)
    return pd.Series(pd.Categorical(list(map(_text, values))).take(codes))


def _text(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, str):
        return value.strip()
    return "" if _is_missing(str(value)) else str(value).removesuffix(".0")


def parse_cells(
    cells: pd.DataFrame, file: str, numbers: NumberReader
) -> tuple[pd.DataFrame, list[str]]:
    """The checked values, and notes on what was left out. Raises `InputError` with the place.

    `cells` has some of the `KNOWN` columns, and its index is what messages call a row. A missing
    label or response becomes 0.
    """

    def refuse(faulty: pd.Series, name: str, cure: str) -> None:
        if faulty.any():
            row, others = faulty.idxmax(), int(faulty.sum()) - 1
            text = str(cells.at[row, name])
            more = f" (and {others:,} more)" if others else ""
            fault = f"{text[:40]!r} is not allowed" if text else "it is empty"
            raise InputError(f"{place(file, row)}{more}, column `{name}`: {fault}. {cure}")

    values = {
        "kind": _respelt(cells.kind, str.lower),
        "task": _respelt(cells.task, _task_name),
        "side": _respelt(cells.side, lambda text: "" if _is_missing(text) else text.lower()),
        "n": numbers(cells.n, True),
    }
    refuse(~values["kind"].isin(KINDS), "kind", f"Write {listed(KINDS, 'or')}.")
    cure = f"Write a name of up to {LONGEST_TASK_NAME} printable characters."
    refuse(~_each(values["task"], _is_task_name), "task", cure)
    refuse(~_is_count(values["n"], 1), "n", f"Write a whole number from 1 to {LARGEST_COUNT:,}.")
    in_draw, is_guess = values["kind"].isin(IN_DRAWS), values["kind"] == "training"
    no_side = ~values["side"].isin(SIDE_NAMES) | (in_draw & (values["side"] == ""))
    refuse(no_side, "side", "Write reduced or full.")

    no_draw = cells.draw.isin(NO_DRAW)
    refuse(in_draw & no_draw, "draw", "Only rademacher and training rows may lack it.")
    for name in "participant", "probe":
        refuse(cells[name] == "", name, f"Give each {name} an id.")
    values["draw"] = cells.draw.cat.codes.mask(no_draw, -1)
    if is_guess.any():
        # A student who trains in no draw is a draw of one.
        own_draw = -2 - cells.participant.cat.codes.astype(np.int32)
        values["draw"] = own_draw.where(is_guess & no_draw, values["draw"])
        for name in OF_GUESSES:
            cure = f"A training row needs its `{name}`: a whole number, counted from 1."
            if name not in cells:
                raise InputError(f"{file or 'The table'} has no column `{name}`. {cure}")
            values[name] = numbers(cells[name], True).where(is_guess, 0)
            refuse(is_guess & ~_is_count(values[name], 1), name, cure)
    values["probe"] = _in_counting_order(cells.probe)

    pair = _two_categories(cells)
    signs: dict[object, int] = {None: 0} | dict(zip(pair, (1, -1), strict=False))
    cure = (
        f"`label` and `response` share two categories, here {' and '.join(map(repr, pair))}. "
        "Leave the cell empty where there is no right answer, or no response."
    )
    for name in "label", "response":
        refuse(_each(cells[name], lambda text: _category(text) not in signs), name, cure)
        values[name] = _each(cells[name], lambda text: signs[_category(text)], np.int8)

    unlabelled = is_guess & (values["label"] == 0) & (values["response"] != 0)
    refuse(unlabelled, "label", "A guess with feedback has a right answer.")

    notes: list[str] = []
    for name in [name for name in KNOWN if name in cells and name not in values]:
        column = cells[name]
        match name:
            case "participant" | "seat":
                values[name] = column.cat.codes
            case "study" | "condition":
                values[name] = _respelt(column, _name)
            case "attempt":
                values[name] = numbers(column, True).mask(_each(column, _is_missing), 0)
                cure = "Write a whole number, or nothing for a student who did not finish."
                refuse(~_is_count(values[name], 0), name, cure)
            case "seconds":
                values[name], notes = _seconds(column, file, numbers)
            case "late":  # It only says why a row is left out, so no spelling is refused.
                values[name] = _spelt_as(column, TRUE)
            case _ if name in ("included", "spoilt", *MARKS):
                true, false = _spelt_as(column, TRUE), _spelt_as(column, FALSE)
                # In `included`, a user may mark only the rows to leave out.
                may_be_empty = name != "included" or not true.any()
                known = true | false | (_each(column, _is_missing) & may_be_empty)
                refuse(~known, name, "Write true or false.")
                values[name] = ~false if name == "included" else true
    return pd.DataFrame(values, copy=False), notes


def _each(column: pd.Series, parse: Callable[[str], Any], dtype: type = bool) -> pd.Series:
    parsed: NDArray[Any] = np.array(list(map(parse, column.cat.categories.tolist())), dtype)
    return pd.Series(parsed[column.cat.codes.to_numpy()], column.index, copy=False)


def _respelt(column: pd.Series, spell: Callable[[str], str]) -> pd.Series:
    """Still categorical, though two spellings may become one."""
    spellings = pd.Categorical(list(map(spell, column.cat.categories.tolist())))
    respelt = spellings.take(column.cat.codes.to_numpy())
    return pd.Series(respelt, column.index, copy=False)


def _spelt_as(column: pd.Series, spellings: set[str]) -> pd.Series:
    return _each(column, lambda text: text.lower() in spellings)


def _is_missing(text: str) -> bool:
    return text.lower() in MISSING


def _name(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _task_name(text: str) -> str:
    name = _name(text)
    return name.upper() if name.upper() in TASKS else name


def _is_task_name(name: str) -> bool:
    return 0 < len(name) <= LONGEST_TASK_NAME and name.isprintable()


def _number(text: str) -> float:
    try:
        # A spreadsheet, or a guard against formulas, may leave an apostrophe before a minus.
        return parse_number(text.removeprefix("'"))
    except ValueError:
        return math.nan


def _is_count(numbers: pd.Series, least: int) -> pd.Series:
    return numbers.between(least, LARGEST_COUNT) & (numbers == numbers.round())


def _in_counting_order(probes: pd.Series) -> pd.Series:
    """Probes 1, 2, … 10 keep their order, by which an export is matched with its stored study."""
    ids = sorted(probes.cat.categories.tolist(), key=lambda text: (len(text), text))
    return probes.cat.reorder_categories(ids).cat.codes


def _seconds(column: pd.Series, file: str, numbers: NumberReader) -> tuple[pd.Series, list[str]]:
    """No measure needs them, so a table that means something else by `seconds` is analysed."""
    try:
        seconds = numbers(column, False)
    except InputError as doubt:
        return pd.Series(math.nan, column.index), [f"`seconds` is left out. {doubt}"]
    unreadable = ~(seconds >= 0) & ~_each(column, _is_missing)
    if not unreadable.any():
        return seconds, []
    return seconds.mask(unreadable), [
        f"Values of `seconds` left out for not being a time in seconds: {unreadable.sum():,}, "
        f"the first at {place(file, unreadable.idxmax())}."
    ]


def _two_categories(cells: pd.DataFrame) -> Sequence[float | str]:
    """The pair that fits the most cells, so that a refusal points at the stray value."""
    counts: Counter[float | str | None] = Counter()
    for column in cells.label, cells.response:
        for text, count in column.value_counts(sort=False).items():
            counts[_category(str(text))] += count
    names = sorted([each for each, _ in (+counts).most_common() if isinstance(each, str)][:2])
    pairs: list[Sequence[float | str]] = [*CODINGS, names]
    return max(pairs, key=lambda pair: sum(counts[each] for each in pair))


def _category(text: str) -> float | str | None:
    if _is_missing(text):
        return None
    number = _number(text)
    return _name(text).casefold() if math.isnan(number) else number
