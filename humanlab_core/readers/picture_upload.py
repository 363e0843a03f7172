"""Sorts what a researcher uploads, loose or zipped, into pictures and tables."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath

from humanlab_core.errors import InputError

MAX_UPLOAD_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_FILE_BYTES = 30_000_000
MAX_FILES = 10_000

PICTURE_SUFFIXES = {".bmp", ".gif", ".jfif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
TABLE_SUFFIXES = {".csv", ".ods", ".tsv", ".xls", ".xlsx"}
_ENCRYPTED_FLAG = 0x1


@dataclass(frozen=True)
class UploadedFile:
    """A file that is unpacked only when it is read."""

    path: PurePosixPath
    size: int
    load: Callable[[], bytes]

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def read(self) -> bytes:
        if self.size > MAX_FILE_BYTES:
            raise InputError(f"{self.path} is larger than {MAX_FILE_BYTES / 1e6:g} MB. Shrink it.")
        return self.load()


def unpack(files: Mapping[str, bytes]) -> list[UploadedFile]:
    """Every uploaded or zipped file, except the hidden ones that operating systems add."""
    if sum(map(len, files.values())) > MAX_UPLOAD_BYTES:
        raise InputError(
            f"The upload is larger than {MAX_UPLOAD_BYTES / 1e6:g} MB. Shrink the pictures."
        )
    found: list[UploadedFile] = []
    for name, data in files.items():
        if name.lower().endswith(".zip"):
            found += _zipped(name, data)
        else:
            found.append(UploadedFile(as_path(name), len(data), partial(bytes, data)))
    if len(found) > MAX_FILES:
        raise InputError(f"The upload holds more than {MAX_FILES:,} files. Leave some out.")
    if sum(file.size for file in found) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The upload unpacks to more than {MAX_UNPACKED_BYTES / 1e6:g} MB. Shrink the pictures."
        )
    return [file for file in found if not _is_clutter(file.path)]


def as_path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/"))


def _is_clutter(path: PurePosixPath) -> bool:
    return any(
        part == "__MACOSX" or part.startswith((".", "~$")) for part in path.parts
    ) or path.name.lower() in {"thumbs.db", "desktop.ini"}


def _zipped(name: str, data: bytes) -> Iterator[UploadedFile]:
    try:
        archive = _open_zip(data)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"{name} is not a whole zip file. Make the zip again.") from error
    for entry in archive.infolist():
        if entry.flag_bits & _ENCRYPTED_FLAG:
            raise InputError(f"{name} has a password. Make the zip again without one.")
        if not entry.filename.endswith(("/", "\\")):
            load = partial(_unzip, name, archive, entry)
            yield UploadedFile(as_path(entry.filename), entry.file_size, load)


def _open_zip(data: bytes) -> zipfile.ZipFile:
    """Neither macOS nor Windows says how it spelt the names: in UTF-8, and in a DOS code page."""
    try:
        return zipfile.ZipFile(io.BytesIO(data), metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(io.BytesIO(data), metadata_encoding="cp850")


def _unzip(name: str, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size)
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, OSError) as error:
        raise InputError(
            f"{entry.filename} cannot be unpacked from {name} ({error}). Make the zip again."
        ) from error
