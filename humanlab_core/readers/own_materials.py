"""From a lab's files of words and pictures to its domains. Faults are raised as `SpecError`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from humanlab_core.design.materials import Materials, assemble_materials
from humanlab_core.design.spec import Spec
from humanlab_core.design.spec_parsing import SpecError
from humanlab_core.design.structures import doubtful_attributes, withheld_columns
from humanlab_core.errors import InputError, NeedsChoice
from humanlab_core.phrases import listed
from humanlab_core.readers.norms import read_norms
from humanlab_core.readers.text import WESTERN
from humanlab_core.stimuli.domains import Domain
from humanlab_core.stimuli.word_choice import choose_words
from humanlab_core.stimuli.words import word_domain

if TYPE_CHECKING:
    from humanlab_core.readers.picture_set import PictureSet


@dataclass(frozen=True)
class Uploads:
    """The contents of the files that a spec's `words` and `pictures` name, where they are new."""

    words: bytes | None = None
    pictures: Mapping[str, bytes] | None = None


def own_words(spec: Spec, data: bytes) -> tuple[Domain, list[str]]:
    """The chosen words, and notes on how they were chosen."""
    try:
        norms = read_norms(
            data,
            spec.words,
            word_column=spec.word_column or None,
            rating_column=spec.rating_column or None,
            sheet=spec.sheet,
            # The other languages are all Western. English also serves studies in any language.
            encoding=spec.encoding or ("" if spec.language == "en" else WESTERN),
        )
        choice = choose_words(norms.words, struck=spec.struck_words)
    except InputError as error:
        raise _as_spec_error("words", error) from error
    notes = [
        f"{len(choice.words):,} of {len(norms.words):,} usable words, from the column "
        f"“{norms.word_column}”, rated by “{norms.rating_column}”.",
        *(f"Left out, {cause}: {count:,}." for cause, count in norms.left_out.items()),
        *norms.notes,
        *choice.warnings,
    ]
    return word_domain(choice.words), notes


def own_pictures(spec: Spec, files: Mapping[str, bytes]) -> "PictureSet":
    from humanlab_core.readers.picture_set import read_picture_set  # Pillow is slow to import

    try:
        pictures = read_picture_set(files, scale=spec.picture_scale)
    except InputError as error:
        raise _as_spec_error("pictures", error) from error
    domain, notes = with_attributes(spec, pictures.domain, pictures.warnings)
    return replace(pictures, domain=domain, warnings=notes)


def with_attributes(
    spec: Spec, domain: Domain, notes: list[str], settled: Collection[str] = ()
) -> tuple[Domain, list[str]]:
    """The pictures with the attributes that `spec` gives them. `settled` ones were so before."""
    from humanlab_core.readers.picture_set import noting_columns  # Pillow is slow to import

    withheld = withheld_columns(spec, domain)
    domain = domain.withholding(withheld)
    if doubts := [name for name in doubtful_attributes(spec, domain) if name not in settled]:
        problem = (
            f"{listed(map(repr, doubts))} could describe the pictures, or could hold labels or ids "
            f"that the models must not see. List which of {', '.join(domain.attributes)} are "
            "attributes, or write none."
        )
        raise SpecError({"attribute_columns": problem})
    return domain, noting_columns(notes, domain, withheld)


def _as_spec_error(key: str, error: InputError) -> SpecError:
    """A choice is asked for under the key that makes it."""
    if isinstance(error, NeedsChoice) and len(error.choices) == 1:
        [key] = error.choices
    return SpecError({key: str(error)})


def materials_from(spec: Spec, uploads: Uploads) -> Materials:
    """The materials that a new study would store, made without a database."""
    own = {}
    if uploads.words is not None:
        own["words"], _notes = own_words(spec, uploads.words)
    if uploads.pictures is not None:
        own["pictures"] = own_pictures(spec, uploads.pictures).domain
    return assemble_materials(spec, own)
