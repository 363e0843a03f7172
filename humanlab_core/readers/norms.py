"""Reads a lab's own word norms: a table of words and their valence ratings."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal

from humanlab_core.errors import InputError, NeedsChoice
from humanlab_core.numbers import is_number
from humanlab_core.phrases import listed
from humanlab_core.readers.table_numbers import read_numbers
from humanlab_core.readers.tables import Table, column_key, read_table
from humanlab_core.readers.text import CENTRAL_EUROPEAN, CYRILLIC, WESTERN
from humanlab_core.stimuli.words import Word, standard_spelling

MAX_BYTES = 50_000_000
MAX_ROWS = 500_000
MAX_LETTERS = 30
MAX_RATING = 1_000_000
NO_RATING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "nd", "n.d.", "#n/d", "-", "–", "."}

_VALENCE = ["valence", "valenza", "valencia", "valenz", "val", "v", "pleasantness", "piacevolezza"]
_MEAN = ["", "mean", "m", "mn", "avg", "average", "media", "rating", "score", "meansum", "meanall"]
# For each role, the usual headings, then those that count only when no usual one is there.
_HEADINGS = {
    "word": [
        {"word", "words", "parola", "parole", "itaword", "palabra", "palavra", "wort", "mot"},
        {"term", "termine", "lemma", "token", "stimulus", "stimolo", "description"},
        {"item", "items", "mots"},
    ],
    "rating": [
        {key for name in _VALENCE for mean in _MEAN for key in (name + mean, mean + name)} - {"v"},
        {"rating", "meanrating", "score", "sentiment", "polarity", "punteggio", "valutazione"},
    ],
}
_CODE_PAGES = (WESTERN, CYRILLIC, CENTRAL_EUROPEAN)
_TOTALS = {"total", "totals", "totale", "sum", "somma"}
_MEANS = {"mean", "average", "media"}
_SUMMARIES = _TOTALS | _MEANS
_ROUNDING = Decimal("0.005")
# What statistics packages store in place of a missing answer.
_MISSING_CODES = {-9999, -999, -99, -98, -88, -77, -9, -1, 9, 77, 88, 98, 99, 999, 9999}


@dataclass(frozen=True)
class Norms:
    """`words` are distinct and sorted. `left_out` counts distinct entries, by cause.

    `notes` say what else was ignored or inferred in the file.
    """

    words: list[Word]
    left_out: dict[str, int]
    word_column: str
    rating_column: str
    notes: list[str]


def read_norms(
    data: bytes,
    name: str,
    *,
    word_column: str | None = None,
    rating_column: str | None = None,
    sheet: str = "",
    encoding: str = "",
) -> Norms:
    """Every usable word, in lower case, with the mean of its ratings. `name` is for messages.

    `encoding` is for text that is not Unicode. Raises `NeedsChoice` where an option is needed.
    """
    table, word_place, rating_place = _open(data, name, word_column, rating_column, sheet, encoding)
    headings = table.header[word_place], table.header[rating_place]
    if table.code_page and not encoding:
        _check_code_page(table, table.code_page, table.cells[word_place].unique())
    rated: dict[int, tuple[str, str]] = {}
    causes: dict[str, str] = {}
    for row, word, rating in table.cells[[word_place, rating_place]].itertuples(name=None):
        entry = standard_spelling(word)
        if cause := _cause_to_leave_out(entry, rating):
            causes[entry] = cause
        else:
            rated[row] = entry, rating
    ratings = _ratings_by_word(table, rating_place, rated)
    for entry in _summary_rows(ratings):
        del ratings[entry]
        causes[entry] = "a row of totals or means"
    for code in _missing_codes(name, ratings):
        for entry in [entry for entry, all_ in ratings.items() if code in all_]:
            causes[entry] = f"{float(code):g}, a code for no rating"
            ratings[entry] = [rating for rating in ratings[entry] if rating != code]
        ratings = {entry: all_ for entry, all_ in ratings.items() if all_}
        table.notes.append(f"{float(code):g} lies off the scale, and is taken to mean no rating.")
    if table.sheet:
        table.notes.insert(0, f"Read from the sheet {table.sheet!r}.")
    if not ratings:
        raise InputError(
            f"{name} has no row with one plain word under {headings[0]!r} and a number under "
            f"{headings[1]!r}. Fill those columns, or name others."
        )
    # Decimal sums are exact, so the order of rows cannot matter and equal means stay tied.
    words = [Word(word, float(sum(all_) / len(all_))) for word, all_ in sorted(ratings.items())]
    left_out = Counter(cause for entry, cause in causes.items() if entry not in ratings)
    return Norms(words, dict(sorted(left_out.items())), *headings, table.notes)


def _open(
    data: bytes,
    name: str,
    word_column: str | None,
    rating_column: str | None,
    sheet: str,
    encoding: str,
) -> tuple[Table, int, int]:
    """The table, with a distinct name for every column, and the places of its words and ratings."""

    def is_header(cells: list[str]) -> bool:
        words = _matches(cells, "word", word_column)
        return bool(words and _matches(cells, "rating", rating_column))

    table = read_table(
        data,
        name,
        is_header=is_header,
        sheet=sheet,
        code_pages=[encoding] if encoding else _CODE_PAGES,
        max_bytes=MAX_BYTES,
        max_rows=MAX_ROWS,
    )
    if len(table.header) < 2:
        raise InputError(f"{name} has one column. It needs one of words and one of ratings.")
    if _is_data(table.header):
        numbered = _distinct_names([""] * len(table.header))
        if [_is_rating(cell) for cell in table.header] == [False, True]:
            word_column, rating_column = word_column or numbered[0], rating_column or numbered[1]
        cells = table.cells.astype(object)
        cells.loc[table.header_row] = table.header
        table = replace(table, header=numbered, cells=cells.sort_index().astype("category"))
    word, rating = _place(table, "word", word_column), _place(table, "rating", rating_column)
    columns = _distinct_names(table.header)
    if word == rating:
        message = f"{name}: the words and the ratings cannot both be in {columns[word]!r}."
        raise _which_columns(f"{message} Name two different columns.", columns)
    return replace(table, header=columns), word, rating


def _matches(header: list[str], role: str, chosen: str | None) -> list[int]:
    if chosen in header and chosen:
        return [place for place, cell in enumerate(header) if cell == chosen]
    key = column_key(chosen or "")
    # Under a heading that spans several columns, "Valence" chooses "Valence mean".
    for keys in [{key}, {key + mean for mean in _MEAN}] if chosen else _HEADINGS[role]:
        if places := [place for place, cell in enumerate(header) if column_key(cell) in keys]:
            return places
    return []


def _place(table: Table, role: str, chosen: str | None) -> int:
    columns = _distinct_names(table.header)
    places = _matches(columns if chosen else table.header, role, chosen)
    if not places and (numbered := re.search(r"\bcolumn (\d{1,5})$", chosen or "")):
        # A stored study may say "mean column 4" for what is now called "Valence mean".
        places = [place for place in range(len(columns)) if place + 1 == int(numbered[1])]
    if len(places) == 1:
        return places[0]
    if chosen and not places:
        cause = f"{table.name} has no column {chosen!r}"
    else:
        cause = f"{table.name}: it is not clear which column holds the {role}s"
    offered = [columns[place] for place in places] or columns
    some = ", ".join(column[:30] for column in offered[:30]) + (", …" if offered[30:] else "")
    raise _which_columns(f"{cause}. Name the {role} column, one of: {some}.", columns)


def _which_columns(message: str, columns: list[str]) -> NeedsChoice:
    return NeedsChoice(message, {"word_column": columns, "rating_column": columns})


def _check_code_page(table: Table, guess: str, words: Iterable[str]) -> None:
    """Asks if the words depend on the guess: one byte is the è of bebè, and the č of klíč."""
    accented = [word for word in words if word.isalpha() and not word.isascii()]
    with_latin = [word for word in accented if re.search("[A-Za-z]", word)]
    if guess == CYRILLIC and 2 * len(with_latin) < len(accented):
        return
    for word in accented:
        pages = dict.fromkeys((guess, WESTERN, CENTRAL_EUROPEAN))
        spelt = {page: word.encode(guess).decode(page, "replace") for page in pages}
        if len(set(spelt.values())) > 1:
            both = listed((f"{text} ({page})" for page, text in spelt.items()), "or")
            raise NeedsChoice(
                f"{table.name} is not Unicode, and one of its words could be {both}. "
                "Name the encoding, or save the file as “CSV UTF-8” or XLSX.",
                {"encoding": list(_CODE_PAGES)},
            )


def _distinct_names(header: list[str]) -> list[str]:
    counts = Counter(header)
    return [
        cell if cell and counts[cell] == 1 else f"{cell} column {number}".strip()
        for number, cell in enumerate(header, 1)
    ]


def _is_data(cells: list[str]) -> bool:
    """Whether the first row is a word with its ratings. In "word,1,2" the numbers name raters."""
    names_words = len(cells) > 2 and _matches(cells, "word", None)
    return any(map(_is_rating, filter(None, cells))) and not names_words


def _is_rating(text: str) -> bool:
    return is_number(text) or text.lower() in NO_RATING


def _cause_to_leave_out(entry: str, rating: str) -> str | None:
    # Some emoji, such as ℹ, count as letters, but not as their own compatibility form.
    if not (entry.isalpha() and unicodedata.is_normalized("NFKC", entry)):
        return "not one plain word"
    if len(entry) > MAX_LETTERS:
        return f"more than {MAX_LETTERS} letters"
    return "no rating" if rating.lower() in NO_RATING else None


def _ratings_by_word(
    table: Table, place: int, rated: dict[int, tuple[str, str]]
) -> dict[str, list[Decimal]]:
    """From each row's word and the text of its rating."""

    def refusal(row: int, fault: str) -> InputError:
        word, text = rated[row]
        return InputError(
            f"{table.name}, row {row}: the rating of {word!r} is {text[:40]!r}, {fault}."
        )

    numbers = read_numbers(
        table, table.header[place], table.cells[place].loc[list(rated)], ratings=True
    )
    ratings = defaultdict(list)
    for row, rating in zip(rated, numbers.tolist(), strict=True):
        if math.isnan(rating):
            cure = "Correct it, or empty the cell to leave the word out"
            raise refusal(row, f"which is not a number. {cure}")
        if abs(rating) > MAX_RATING:
            raise refusal(row, f"beyond ±{MAX_RATING:,}. Correct it, or use a smaller scale")
        ratings[rated[row][0]].append(Decimal(str(rating)))
    return ratings


def _missing_codes(name: str, ratings: dict[str, list[Decimal]]) -> list[Decimal]:
    """The usual codes for a missing answer, where they lie off the scale of the other ratings."""
    values = {rating for all_ in ratings.values() for rating in all_}
    scale = values - _MISSING_CODES
    if len(ratings) < 10 or len(scale) < 3:  # too few to show a scale
        return []
    low, high = min(scale), max(scale)
    width, codes = high - low, []
    for code in sorted(values - scale):
        alone_below_zero = code < 0 < low
        if code < low - width or code > high + width or (alone_below_zero and code != -1):
            codes.append(code)
        elif alone_below_zero and low >= 1:
            word = next(word for word, all_ in ratings.items() if code in all_)
            raise InputError(
                f"{name}: the -1 of {word!r} could be a rating, or a code for none, since the "
                f"others run from {low} to {high}. If a code, empty such cells. If a rating, add 2 "
                "to every rating."
            )
    return codes


def _summary_rows(ratings: dict[str, list[Decimal]]) -> list[str]:
    """Words such as "total" and "mean" whose numbers show that they sum up the other rows."""
    others = [r for word, all_ in ratings.items() if word not in _SUMMARIES for r in all_]
    if not others:
        return []
    total, low, high = sum(others, Decimal()), min(others), max(others)

    def sums_up(word: str, rating: Decimal) -> bool:
        if word in _MEANS:
            return abs(rating - total / len(others)) <= _ROUNDING
        return abs(rating - total) <= _ROUNDING or not low <= rating <= high

    return [w for w in _SUMMARIES if any(sums_up(w, r) for r in ratings.get(w, []))]
