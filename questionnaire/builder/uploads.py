"""The builder's files of words and pictures, and the keys that name them."""

from collections.abc import Mapping
from typing import Any

from django.http import QueryDict

from humanlab_core.design.spec import Spec
from humanlab_core.readers.own_materials import Uploads

LOOSE_PICTURES = "pictures"  # in a study file, a folder of this name
# For each key that names a file, the keys that say how to read it.
READ_WITH = {
    "words": ("word_column", "rating_column", "sheet", "encoding", "struck_words"),
    "pictures": ("picture_scale", "attribute_columns"),
}


def with_file_names(typed: QueryDict, files: Any, saved: Spec) -> QueryDict:
    """A form that is shown again keeps a file's name, so it cannot be saved without the file."""
    typed = typed.copy()
    for key, companions in READ_WITH.items():
        if typed.pop(f"take_back_{key}", None):
            for name in (key, *companions):
                value = getattr(saved, name)
                between = "\n" if name == "attribute_columns" else ", "
                typed[name] = between.join(value) if isinstance(value, list) else value
    if words := files.getlist("words_file"):
        typed["words"] = words[0].name
    if pictures := files.getlist("pictures_file"):
        typed["pictures"] = pictures[0].name if len(pictures) == 1 else LOOSE_PICTURES
    return typed


def dropped(cleaned: Mapping[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    if cleaned["drop_pictures"]:
        values |= {"pictures": "", "attribute_columns": []}
    if cleaned["drop_words"]:
        values |= dict.fromkeys(("words", *READ_WITH["words"]), "") | {"struck_words": []}
    return values


def contents(spec: Spec, cleaned: Mapping[str, Any]) -> Uploads:
    words = cleaned["words_file"] if spec.words else []
    pictures = cleaned["pictures_file"] if spec.pictures else []
    return Uploads(
        words=words[0].read() if words else None,
        pictures={file.name: file.read() for file in pictures} or None,
    )


def stated_picture_limits() -> str:
    from humanlab_core.readers import (  # Pillow is slow to import
        picture_set,
        picture_table,
        picture_upload,
    )
    from humanlab_core.stimuli import picture_conversion  # Pillow is slow to import

    return (
        f"Up to {picture_table.MAX_PICTURES:,} pictures (PNG, JPEG, WebP, GIF, BMP or TIFF), each "
        f"of up to {picture_upload.MAX_FILE_BYTES / 1e6:g} MB and "
        f"{picture_conversion.MAX_PIXELS / 1e6:g} megapixels. In all, up to "
        f"{picture_upload.MAX_UPLOAD_BYTES / 1e6:g} MB, "
        f"{picture_upload.MAX_UNPACKED_BYTES / 1e6:g} MB unpacked, and "
        f"{picture_set.MAX_TOTAL_PIXELS / 1e6:,.0f} megapixels."
    )
