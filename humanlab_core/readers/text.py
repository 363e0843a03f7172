"""Turns the bytes of a user's file into text."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from humanlab_core.errors import InputError
from humanlab_core.phrases import listed

UNICODE = ("utf-8", "utf-8-sig", "utf-16")
WESTERN, CYRILLIC, CENTRAL_EUROPEAN = "Windows-1252", "Windows-1251", "Windows-1250"
_ENOUGH_ASCII = 200_000  # bytes, to tell it from UTF-16. Other text is looked at whole.


@contextmanager
def open_text(
    data: bytes, name: str, code_pages: Sequence[str] = (WESTERN,)
) -> Iterator[io.TextIOWrapper]:
    """The text, in Unicode or else in one of `code_pages`."""
    import chardet  # slow to import

    try:
        found = chardet.detect(
            data,
            include_encodings=[*UNICODE, *code_pages],
            no_match_encoding=code_pages[0],
            max_bytes=_ENOUGH_ASCII if data.isascii() else len(data) + 1,
        )
    except ValueError:
        raise InputError(
            f"There is no encoding {code_pages[0][:40]!r}. Use a name such as {CENTRAL_EUROPEAN}."
        ) from None
    # chardet names no encoding for text that starts like a binary format, as "BMI" does.
    encoding = found["encoding"] or "utf-8"
    not_text = InputError(
        f"{name} cannot be read: it holds bytes that are not text in "
        f"{listed(['UTF-8', 'UTF-16', *code_pages], 'or')}. "
        "Save it as UTF-8 text or, if it is a table, as “CSV UTF-8” or XLSX."
    )
    if b"\0" in data and not encoding.lower().startswith("utf-16"):
        raise not_text
    try:
        yield io.TextIOWrapper(io.BytesIO(data), encoding)
    except UnicodeDecodeError:
        raise not_text from None
