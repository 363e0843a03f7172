"""The kinds of value that a setting can take. pydantic judges a value; each kind words the cure.

A check can be called on one value: it gives the clean value, or raises `InputError`. pydantic is
imported on first use, because reading a stored study checks nothing and should not wait for it.
"""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, fields
from datetime import date, datetime
from difflib import get_close_matches
from functools import cached_property
from types import GenericAlias
from typing import TYPE_CHECKING, Annotated, Any, Literal
from urllib.parse import urlsplit

from humanlab_core.errors import InputError

if TYPE_CHECKING:
    from pydantic import TypeAdapter
    from pydantic_core import ErrorDetails

# Control characters, and Unicode's own line and paragraph separators.
LINE_BREAKS = re.compile(r"[\x01-\x1f\x7f-\x9f\u2028\u2029]+")


class SpecError(InputError):
    """`problems` holds a message for each key at fault, so that a form can show it in place."""

    def __init__(self, problems: Mapping[str, str]) -> None:
        super().__init__("\n".join(f"`{key}`: {problem}" for key, problem in problems.items()))
        self.problems = dict(problems)


class Check(ABC):
    @abstractmethod
    def accepted(self) -> Any:
        """The type, with its limits, that pydantic accepts."""

    @abstractmethod
    def refusal(self, value: Any, errors: list["ErrorDetails"]) -> InputError:
        """pydantic's errors, in plain words."""

    def clean(self, value: Any, validate: Callable[[Any], Any]) -> Any:
        """Any tidying before and after pydantic's `validate`."""
        return validate(value)

    def annotation(self) -> Any:
        from pydantic import ValidationError, WrapValidator

        def plainly(value: Any, validate: Callable[[Any], Any]) -> Any:
            try:
                return self.clean(value, validate)
            except ValidationError as error:
                raise self.refusal(value, error.errors()) from None

        return Annotated[self.accepted(), WrapValidator(plainly)]

    @cached_property
    def adapter(self) -> "TypeAdapter[Any]":
        from pydantic import TypeAdapter

        return TypeAdapter(self.annotation())

    def __call__(self, value: Any) -> Any:
        from pydantic import ValidationError

        try:
            return self.adapter.validate_python(value, extra="forbid")
        except ValidationError as error:
            raise inner_refusal(error.errors()[0]) from None


def inner_refusal(error: "ErrorDetails") -> InputError:
    """What a check raised, which pydantic carries inside an error of its own."""
    refusal: InputError = error["ctx"]["error"]
    return refusal


def strictly(kind: Any, **limits: Any) -> Any:
    from pydantic import Field

    return Annotated[kind, Field(strict=True, **limits)]


@dataclass
class Whole(Check):
    low: int
    high: int

    def accepted(self) -> Any:
        return strictly(int, ge=self.low, le=self.high)

    def clean(self, value: Any, validate: Callable[[Any], Any]) -> Any:
        return validate(int(value) if isinstance(value, float) and value.is_integer() else value)

    def refusal(self, value: Any, errors: list["ErrorDetails"]) -> InputError:
        cure = f"Use a whole number from {self.low} to {self.high}, not {shown(value)}."
        return InputError(quoted_number(value, r"-?[0-9]{1,20}") or cure)


@dataclass
class Number(Check):
    low: float
    high: float

    def accepted(self) -> Any:
        return strictly(float, ge=self.low, le=self.high, allow_inf_nan=False)

    def clean(self, value: Any, validate: Callable[[Any], Any]) -> Any:
        number = validate(value)
        return value if isinstance(value, int) else number  # 15 is not to be stored as 15.0

    def refusal(self, value: Any, errors: list["ErrorDetails"]) -> InputError:
        cure = f"Use a number from {self.low:g} to {self.high:g}, not {shown(value)}."
        return InputError(quoted_number(value, r"-?[0-9]{1,20}(\.[0-9]{1,20})?") or cure)


class Flag(Check):
    def accepted(self) -> Any:
        return strictly(bool)

    def refusal(self, value: Any, errors: list["ErrorDetails"]) -> InputError:
        return InputError(f"Use true or false, without quotes, not {shown(value)}.")


@dataclass
class Text(Check):
    """`lines` is the height of its box in a form. In text of one line, a break becomes a space."""

    longest: int
    _: KW_ONLY
    lines: int = 1
    required: bool = False

    def accepted(self) -> Any:
        return strictly(str, max_length=self.longest, pattern=r"^[^\x00]*$")

    def clean(self, value: Any, validate: Callable[[Any], Any]) -> Any:
        text = validate(value).replace("\r\n", "\n")
        text = (LINE_BREAKS.sub(" ", text) if self.lines == 1 else text).strip()
        if self.required and not text:
            raise InputError("Fill this in.")
        return text

    def refusal(self, value: Any, errors: list["ErrorDetails"]) -> InputError:
        if errors[0]["type"] == "string_too_long":
            return InputError(f"Use at most {self.longest:,} characters; this has {len(value):,}.")
        if errors[0]["type"] == "string_pattern_mismatch":
            return InputError("Remove the null character from this text.")
        return InputError(f"Use text in quotes, not {shown(value)}.")


@dataclass
class WebAddress(Text):
    longest: int = 2000

    def clean(self, value: Any, validate: Callable[[Any], Any]) -> Any:
        address = super().clean(value, validate)
        if address and not re.fullmatch(r"https?://[\w.-]+(:\d+)?([/?]\S*)?", address, re.I):
            raise InputError("Paste the whole address, which starts with https://.")
        return urlsplit(address).geturl()


class Moment(Check):
    """A date and time with its zone, or "" for none. It is kept as ISO text, for JSON."""

    EXAMPLE = "2027-03-01T18:00:00+01:00"

    def accepted(self) -> Any:
        return strictly(str)

    def clean(self, value: Any, validate: Callable[[Any], Any]) -> Any:
        text = validate(value.isoformat() if isinstance(value, date) else value).strip()
        if not text:
            return ""
        try:
            moment = datetime.fromisoformat(text.upper())
        except ValueError:
            raise self.refusal(text, []) from None
        if moment.tzinfo is None:
            raise InputError(
                f"In which time zone is {text}? Give the time of day and its offset from UTC, as "
                f"in {self.EXAMPLE}."
            )
        return moment.isoformat(timespec="seconds")

    def refusal(self, value: Any, errors: list["ErrorDetails"]) -> InputError:
        return InputError(f"Give a date and a time, such as {self.EXAMPLE}, not {shown(value)}.")


@dataclass
class Name(Check):
    """Text that fits `pattern`, once `case` has been applied to it."""

    pattern: str
    case: Callable[[str], str]
    cure: str

    def accepted(self) -> Any:
        return strictly(str, pattern=f"^{self.pattern}$")

    def clean(self, value: Any, validate: Callable[[Any], Any]) -> Any:
        return validate(self.case(value.strip()) if isinstance(value, str) else value)

    def refusal(self, value: Any, errors: list["ErrorDetails"]) -> InputError:
        return InputError(f"{self.cure}, not {shown(value)}.")


@dataclass
class OneOf(Check):
    """Case does not matter. If `choices` is a mapping, it gives each one's wording in a form."""

    choices: Collection[str]

    def accepted(self) -> Any:
        return Literal[tuple(self.choices)]

    def clean(self, value: Any, validate: Callable[[Any], Any]) -> Any:
        spellings = {choice.casefold(): choice for choice in self.choices}
        return validate(spellings.get(value.strip().casefold()) if isinstance(value, str) else None)

    def refusal(self, value: Any, errors: list["ErrorDetails"]) -> InputError:
        return InputError(f"Use one of {', '.join(self.choices)}, not {shown(value)}.")


@dataclass
class ListOf(Check):
    item: Check
    shortest: int
    longest: int
    _: KW_ONLY
    repeats: bool = False

    def accepted(self) -> Any:
        items = GenericAlias(list, self.item.annotation())
        return strictly(items, min_length=self.shortest, max_length=self.longest)

    def clean(self, value: Any, validate: Callable[[Any], Any]) -> Any:
        items = validate(list(value) if isinstance(value, tuple) else value)
        for place, item in enumerate([] if self.repeats else items):
            if item in items[:place]:
                raise InputError(f"{shown(item)} is listed twice. List it once.")
        return items

    def refusal(self, value: Any, errors: list["ErrorDetails"]) -> InputError:
        if errors[0]["loc"] and isinstance(self.item, TomlTable) and len(value) > 1:
            place = int(errors[0]["loc"][0]) + 1
            return InputError(f"{inner_refusal(errors[0])} See table {place} of {len(value)}.")
        if errors[0]["loc"]:
            return inner_refusal(errors[0])
        if errors[0]["type"] == "list_type":
            return InputError(f"Use a list in square brackets, not {shown(value)}.")
        return InputError(f"List from {self.shortest} to {self.longest}; this has {len(value)}.")


class Lines(ListOf):
    """A list of texts that may hold commas, so that a form takes them one to a line."""


@dataclass
class TomlTable(Check):
    """A TOML table with the keys of the dataclass `shape`. It gives a dict of those that were set.

    `cure` is for a value that is no table. The dataclass's `__post_init__` may raise `InputError`.
    """

    shape: type
    cure: str

    def accepted(self) -> Any:
        return self.shape

    def clean(self, value: Any, validate: Callable[[Any], Any]) -> Any:
        if not isinstance(value, Mapping):
            raise InputError(self.cure)
        counts = Counter(key.lower() for key in value)
        if twice := [key for key, count in counts.items() if count > 1]:
            raise SpecError(dict.fromkeys(twice, "This key is given twice. Keep one."))
        table = validate({key.lower(): each for key, each in value.items()})
        return {key: getattr(table, key) for key in counts}

    def refusal(self, value: Any, errors: list["ErrorDetails"]) -> InputError:
        if not errors[0]["loc"]:
            return inner_refusal(errors[0])
        return SpecError({str(error["loc"][0]): self.problem(error) for error in errors})

    def problem(self, error: "ErrorDetails") -> str:
        key = str(error["loc"][0])
        if error["type"] == "missing":
            return f'This key is required. Add a line such as {key} = "…".'
        if error["type"] == "unexpected_keyword_argument":
            return f"There is no such key. {suggestion(key, [f.name for f in fields(self.shape)])}"
        return str(inner_refusal(error))


def shown(value: Any) -> str:
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 40 else text[:39] + "…"


def suggestion(name: str, known: Iterable[str]) -> str:
    nearest = get_close_matches(name[:60].lower(), known, n=1, cutoff=0.5)
    return f"Did you mean `{nearest[0]}`?" if nearest else f"Use one of: {', '.join(known)}."


def quoted_number(value: Any, pattern: str) -> str:
    if isinstance(value, str) and re.fullmatch(pattern, value.strip()):
        return f"Drop the quotes round {value.strip()}: they make it text, not a number."
    return ""
