"""Running the few written-out statements that a whole hall sends at once.

For such simple ones, the ORM spends longer on building the SQL than on all the rest.
"""

from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import connection
from django.db.models import Model

M = TypeVar("M", bound=Model)


def get_raw(model: type[M], sql: str, *values: str | int) -> M:
    """The first row of `model.objects.raw`. Raises `ObjectDoesNotExist`, as `get` does."""
    for row in model._default_manager.raw(sql, values):
        return row
    raise ObjectDoesNotExist


def get_row(sql: str, *values: str | int) -> tuple[Any, ...]:
    """Raises `ObjectDoesNotExist` too."""
    if row := first_row(sql, *values):
        return row
    raise ObjectDoesNotExist


def first_row(sql: str, *values: str | float | None) -> tuple[Any, ...] | None:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        row: tuple[Any, ...] | None = cursor.fetchone()
    return row
