"""The study file: a `Spec` as TOML."""

import re
import tomllib
from collections.abc import Collection
from typing import Any

import tomli_w

from humanlab_core.design.spec import NEWER_DEFAULTS, TABLE_KEYS, Spec
from humanlab_core.design.spec_parsing import parse_spec
from humanlab_core.errors import InputError
from humanlab_core.readers.text import open_text

FORMAT_VERSION = 1
MAX_BYTES = 500_000
# tomllib needs gigabytes for a key of many dotted parts, and Python refuses to print a huge number.
_DEEP_KEY = re.compile(r"""(\.[ \t]*+([\w-]++|"([^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){30}""")
_HUGE_NUMBER = re.compile(r"(?<![\da-f_])[\da-f_]{3000}", re.I)


def read_study_file(data: bytes, name: str) -> Spec:
    return parse_spec(study_file_values(data, name))


def study_file_values(data: bytes, name: str) -> dict[str, Any]:
    """The keys that the file sets, not yet checked."""
    values = _read_toml(data, name)
    if "format_version" not in values:
        return values
    if values.pop("format_version") != FORMAT_VERSION:
        raise InputError(f"`format_version`: this humanlab reads {FORMAT_VERSION}. Upgrade it.")
    # Only downloads state their format, and a download lacks only the keys that came after it.
    stated = {key.lower(): value for key, value in values.items()}
    unknown_then = NEWER_DEFAULTS.keys() - stated.keys()
    is_class = str(stated.get("preset")).lower() == "class"
    if is_class and not stated.keys() & {"probes", "studied_probes"}:
        values["probes"] = 18  # With no studied ones, all of the preset's questions are probes.
    return values | {key: getattr(Spec("", ""), key) for key in unknown_then}


def is_download(data: bytes, name: str) -> bool:
    """A download states every key, so a value in it may be a default that nobody chose."""
    return "format_version" in _read_toml(data, name)


def _read_toml(data: bytes, name: str) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is over {MAX_BYTES // 1000} kB, too large for a study file.")
    with open_text(data, name) as file:
        text = file.read()
    for pattern, fault in (
        (_DEEP_KEY, "a key has too many dots"),
        (_HUGE_NUMBER, "a number is huge"),
    ):
        if found := pattern.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(f"{name}, line {line}: {fault}. Shorten it.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{name} is not valid TOML: {error}. Write each line as key = value, with text in "".'
        ) from None
    except RecursionError:
        raise InputError(f"{name} nests lists too deeply. No key needs more than two.") from None


def write_study_file(spec: Spec, *, without: Collection[str] = ()) -> str:
    # After `rules = []`, TOML would refuse a [[rules]] table that someone adds by hand.
    unused = [key for key in TABLE_KEYS if not getattr(spec, key)]
    values = {
        key: value
        for key, value in spec.as_dict().items()
        if (value != "" or key in NEWER_DEFAULTS) and key not in (*without, *unused)
    }
    return tomli_w.dumps({"format_version": FORMAT_VERSION} | values, multiline_strings=True)
