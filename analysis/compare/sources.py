"""What a comparison reads. It is looked up anew each time, among what the viewer may see now."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import QueryDict
from django.urls import reverse

from analysis.compare.origins import trials_to_pool
from analysis.compare.uploads import trials_in
from analysis.models import Comparison, ComparisonSource, UploadedExport
from questionnaire.accounts.access import studies_of
from questionnaire.models import Study

if TYPE_CHECKING:
    from humanlab_core.trials.table import Trials


@dataclass(frozen=True)
class Sources:
    """The oldest come first. `lost` counts those that are deleted, or not the viewer's to see."""

    studies: list[Study]
    uploads: list[UploadedExport]
    lost: int = 0

    def __len__(self) -> int:
        return len(self.studies) + len(self.uploads)

    def tables(self) -> Iterator["Trials"]:
        yield from map(trials_to_pool, self.studies)
        yield from map(trials_in, self.uploads)

    def address(self, **more: str) -> str:
        query = {"study": [s.slug for s in self.studies], "upload": [u.pk for u in self.uploads]}
        return reverse("compare", query=query | {key: more[key] for key in more if more[key]})


def uploads_of(user: User) -> QuerySet[UploadedExport]:
    return user.uploads.defer("content").order_by("pk")


def named_in(values: QueryDict, user: User) -> Sources:
    """From `study=SLUG` and `upload=NUMBER`, each given any number of times."""
    slugs, numbers = set(values.getlist("study")), set(values.getlist("upload"))
    studies = [study for study in _oldest_first(user) if study.slug in slugs]
    uploads = [upload for upload in uploads_of(user) if str(upload.pk) in numbers]
    return Sources(studies, uploads, len(slugs) + len(numbers) - len(studies) - len(uploads))


def saved_in(comparison: Comparison, user: User) -> Sources:
    rows = comparison.sources
    studies = list(_oldest_first(user).filter(pk__in=rows.values("study")))
    uploads = list(uploads_of(user).filter(pk__in=rows.values("upload")))
    return Sources(studies, uploads, rows.count() - len(studies) - len(uploads))


def _oldest_first(user: User) -> QuerySet[Study]:
    return studies_of(user).order_by("created_at", "pk")


@transaction.atomic
def save_comparison(
    sources: Sources, *, owner: User, title: str, by: str, first: str
) -> Comparison:
    """Raises `IntegrityError` if the owner has one of that title."""
    comparison = Comparison.objects.create(owner=owner, title=title, by=by, first=first)
    rows = [
        *(ComparisonSource(comparison=comparison, study=study) for study in sources.studies),
        *(ComparisonSource(comparison=comparison, upload=upload) for upload in sources.uploads),
    ]
    ComparisonSource.objects.bulk_create(rows)
    return comparison
