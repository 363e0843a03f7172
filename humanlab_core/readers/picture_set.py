"""A lab's own pictures, with a table of their attributes, as a domain."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from humanlab_core.errors import InputError, NeedsChoice
from humanlab_core.readers.picture_table import read_picture_table
from humanlab_core.readers.picture_upload import (
    PICTURE_SUFFIXES,
    TABLE_SUFFIXES,
    UploadedFile,
    unpack,
)
from humanlab_core.stimuli.domains import Domain
from humanlab_core.stimuli.picture_conversion import convert, is_faint, pixel_size
from humanlab_core.stimuli.picture_files import SIDE, picture_name

MAX_TOTAL_PIXELS = 2_000_000_000
SIMILAR_SIZES = 1.1  # Up to this ratio, a difference in size is taken for uneven cropping.
_KEEP_SIZES = 'choose one scale for all (picture_scale = "common")'


@dataclass(frozen=True)
class PictureSet:
    """`files` holds each item's WebP, and `sources` the name that it was uploaded under."""

    domain: Domain
    files: dict[str, bytes]
    sources: dict[str, str]
    warnings: list[str]


def read_picture_set(files: Mapping[str, bytes], *, scale: str = "") -> PictureSet:
    """Read uploads, by file name: pictures and one table, each loose or in a zip.

    With `scale` "each", each picture fills the frame. With "common" only the largest does, and
    sizes are kept. With neither, pictures that differ in size raise `NeedsChoice`.
    """
    uploaded = unpack(files)
    pictures = [file for file in uploaded if file.suffix in PICTURE_SUFFIXES]
    if not pictures:
        raise InputError(
            "The upload holds no PNG, JPEG, WebP, GIF, BMP or TIFF pictures. Add them."
        )
    table_file = _the_table(uploaded)
    table = read_picture_table(table_file, pictures)
    _refuse_repeated_rows(table_file.path.name, table.rows)
    sides = _longer_sides(list(table.rows.values()))
    if not scale and (doubt := _unlike_sizes(sides)):
        raise NeedsChoice(
            f'{doubt} If not, let each fill the frame ("each").',
            {"picture_scale": ["each", "common"]},
        )
    frames = dict.fromkeys(sides, max(sides.values())) if scale == "common" else sides

    converted: dict[str, bytes] = {}
    sources: dict[str, UploadedFile] = {}
    for row, picture in table.rows.items():
        webp = convert(picture.read(), str(picture.path), share=sides[picture] / frames[picture])
        if twin := sources.get(item := picture_name(webp)):
            cure = "Remove one of the two rows."
            if frames[twin] != frames[picture]:
                cure = f"Each is scaled to fill the frame. To keep their sizes, {_KEEP_SIZES}."
            raise InputError(
                f"{table_file.path.name}, row {row}: {picture.path} looks the same as "
                f"{twin.path}. {cure}"
            )
        converted[item], sources[item] = webp, picture

    used = {table_file, *table.rows.values()}
    unused = [file for file in uploaded if file not in used]
    small = [picture for picture, frame in frames.items() if frame < SIDE]
    faint = [sources[item] for item, webp in converted.items() if is_faint(webp)]
    warnings = [
        *table.warnings,
        *_listed("Nearly invisible on the light grey page, so darken or enlarge them", faint),
        *_listed("Left out, since no row of the table names them", unused),
        *_listed(f"Enlarged to {SIDE} pixels, so they may look blurred", small),
    ]
    names = {item: str(picture.path) for item, picture in sources.items()}
    domain = Domain("picture", tuple(converted), {}, table.columns, names)
    return PictureSet(domain.withholding([]), converted, names, warnings)


def doubt_about_sizes(files: Mapping[str, bytes]) -> str:
    """Of uploads that `read_picture_set` has accepted. It is empty if their sizes are alike."""
    uploaded = unpack(files)
    pictures = [file for file in uploaded if file.suffix in PICTURE_SUFFIXES]
    table = read_picture_table(_the_table(uploaded), pictures)
    return _unlike_sizes(_longer_sides(list(table.rows.values())))


def noting_columns(notes: list[str], domain: Domain, label_columns: Collection[str]) -> list[str]:
    """The notes, with one for each column that nothing uses. A rule may be added at any time."""
    used, of_column = set(map(domain.heading, label_columns)), {}
    for name in domain.columns:
        if gap := domain.first_without_number(name):
            of_column[name] = (
                f"The column {name!r} is left out: it has no number for {gap}, "
                "and no rule takes labels or roles from it."
            )
    others = [note for note in notes if note not in of_column.values()]
    return others + [note for name, note in of_column.items() if name not in used]


def _the_table(uploaded: list[UploadedFile]) -> UploadedFile:
    # Beside a real table, a .txt file is a note or a licence.
    tables = [file for file in uploaded if file.suffix in TABLE_SUFFIXES] or [
        file for file in uploaded if file.suffix == ".txt"
    ]
    if not tables:
        raise InputError(
            "The upload holds no table. Add a CSV, TSV or XLSX file with a column of file names "
            "and a column for each attribute."
        )
    if len(tables) > 1:
        raise InputError(f"{tables[0].path} and {tables[1].path} are both tables. Upload only one.")
    return tables[0]


def _refuse_repeated_rows(name: str, rows: dict[int, UploadedFile]) -> None:
    first_rows: dict[UploadedFile, int] = {}
    for row, picture in rows.items():
        if (first := first_rows.setdefault(picture, row)) != row:
            raise InputError(
                f"{name}, row {row}: {picture.path} is in row {first} too. Remove one."
            )


def _longer_sides(pictures: list[UploadedFile]) -> dict[UploadedFile, int]:
    """In pixels. Enforces the limits on pixels before anything is decoded."""
    sizes = {picture: pixel_size(picture.read(), str(picture.path)) for picture in pictures}
    if sum(width * height for width, height in sizes.values()) > MAX_TOTAL_PIXELS:
        raise InputError(
            f"The pictures hold more than {MAX_TOTAL_PIXELS / 1e6:,.0f} megapixels in all. "
            f"Shrink them: students see them at {SIDE} pixels."
        )
    return {picture: max(size) for picture, size in sizes.items()}


def _unlike_sizes(sides: dict[UploadedFile, int]) -> str:
    smallest, largest = min(sides, key=sides.__getitem__), max(sides, key=sides.__getitem__)
    if sides[largest] <= SIMILAR_SIZES * sides[smallest]:
        return ""
    return (
        f"The pictures differ in size, from {sides[smallest]:,} pixels ({smallest.path}) to "
        f"{sides[largest]:,} ({largest.path}). If size matters, {_KEEP_SIZES}."
    )


def _listed(message: str, files: list[UploadedFile]) -> list[str]:
    names = ", ".join(str(file.path) for file in files[:3])
    more = f" and {len(files) - 3} more" if len(files) > 3 else ""
    return [f"{message}: {names}{more}."] if files else []
