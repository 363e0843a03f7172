"""Keeping a study's domains in the database, and reading them back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from uuid import UUID

from django.db.models import QuerySet

from humanlab_core.design.materials import Materials, assemble_materials
from humanlab_core.design.spec import Spec
from humanlab_core.design.spec_parsing import SpecError
from humanlab_core.readers.own_materials import Uploads, own_pictures, own_words, with_attributes
from humanlab_core.stimuli.domains import Domain
from questionnaire.models import Material, Picture, Study


@dataclass
class Prepared:
    """Checked, and ready to store. Preparing is slow, so it happens before any lock is taken."""

    materials: dict[str, Material] = field(default_factory=dict)
    pictures: Mapping[str, bytes] = field(default_factory=dict)


def materials_of(study: Study) -> Materials:
    return materials_at(study, study.revision)


@lru_cache(maxsize=32)
def materials_at(study: Study, revision: UUID) -> Materials:
    """`revision` is only part of the cache's key, so that a changed study is read again."""
    rows = study.materials.defer("norms")
    return Materials(study.spec.used_tasks, {row.name: row.domain for row in rows})


def prepare(spec: Spec, uploads: Uploads, earlier: Study | None) -> Prepared:
    """The domains that `spec` needs, from uploads or an `earlier` study. Raises `SpecError`."""
    kept = still_named(earlier, spec) if earlier else {}
    prepared = Prepared()
    if earlier and "words" in kept and uploads.words is None and read_alike(earlier.spec, spec):
        prepared.materials["words"] = kept["words"]
    elif spec.words:
        prepared.materials["words"] = words_row(spec, uploads.words, kept.get("words"))
    if spec.pictures and uploads.pictures:
        pictures = own_pictures(spec, uploads.pictures)
        prepared.pictures = pictures.files
        prepared.materials["pictures"] = as_row(
            pictures.domain, uploaded=True, notes=pictures.warnings
        )
    elif spec.pictures and "pictures" in kept:
        prepared.materials["pictures"] = pictures_row(spec, kept["pictures"])
    elif spec.pictures:
        raise SpecError({"pictures": f"Add {spec.pictures}, or do without your own pictures."})
    own = {name: row.domain for name, row in prepared.materials.items()}
    for name, domain in assemble_materials(spec, own).domains.items():
        prepared.materials.setdefault(name, as_row(domain))
    return prepared


def still_named(study: Study, spec: Spec) -> dict[str, Material]:
    """The study's uploads whose file name is the same in `spec`."""
    rows = study.materials.filter(uploaded=True)
    return {r.name: r for r in rows if getattr(spec, r.name) == getattr(study.spec, r.name)}


def read_alike(old: Spec, new: Spec) -> bool:
    """If so, a study keeps its words, even those that an earlier release chose."""
    keys = "word_column", "rating_column", "sheet", "encoding", "struck_words", "language"
    return all(getattr(old, key) == getattr(new, key) for key in keys)


def words_row(spec: Spec, uploaded: bytes | None, kept: Material | None) -> Material:
    data = bytes(kept.norms) if uploaded is None and kept else uploaded
    if data is None:
        raise SpecError({"words": f"Add the file {spec.words}, or use the built-in words."})
    domain, notes = own_words(spec, data)
    return as_row(domain, uploaded=True, norms=data, notes=notes)


def pictures_row(spec: Spec, kept: Material) -> Material:
    """The rules decide which columns are attributes, and they may have changed since the upload."""
    domain, notes = with_attributes(spec, kept.domain, kept.notes, settled=kept.domain.attributes)
    return as_row(domain, uploaded=True, notes=notes)


def as_row(domain: Domain, **details: object) -> Material:
    return Material(
        display=domain.display,
        items=list(domain.items),
        attributes=[[name, list(values)] for name, values in domain.attributes.items()],
        columns=[[name, list(cells)] for name, cells in domain.columns.items()],
        file_names=dict(domain.file_names),
        **details,
    )


def store(study: Study, prepared: Prepared) -> None:
    earlier_pictures = uploaded_pictures(study.materials.all())
    study.materials.all().delete()
    for name, row in prepared.materials.items():
        row.pk, row.study, row.name = None, study, name
    Material.objects.bulk_create(prepared.materials.values())
    pictures = (Picture(name, content) for name, content in prepared.pictures.items())
    Picture.objects.bulk_create(pictures, ignore_conflicts=True, batch_size=100)
    if earlier_pictures:  # Studies share a picture, so it goes only with the last of them.
        unused = earlier_pictures - uploaded_pictures(Material.objects.all())
        Picture.objects.filter(name__in=unused).only("name").delete()


def uploaded_pictures(materials: QuerySet[Material]) -> set[str]:
    sets = materials.filter(uploaded=True, display="picture").values_list("items", flat=True)
    return {name for names in sets for name in names}
