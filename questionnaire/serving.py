"""Marks on a view, which tell `humanlab serve` where to run it.

A view with no mark is a quick staff page, and runs on the staff's threads.
"""

from collections.abc import Callable
from typing import Any, TypeVar

View = TypeVar("View", bound=Callable[..., Any])


def for_students(view: View) -> View:
    """It runs on the students' own threads, which no staff page can fill."""
    vars(view)["for_students"] = True
    return view


def seats_on_post(view: View) -> View:
    """Seats are given one at a time, so its posts queue on a thread where they delay no answer."""
    vars(view)["seats_on_post"] = True
    return view


def heavy(view: View, methods: tuple[str, ...] = ("GET", "HEAD", "POST")) -> View:
    """It may take a second or more, so it runs in another process, at a lower priority."""
    vars(view)["heavy_methods"] = methods
    return view


def heavy_on_post(view: View) -> View:
    """Its form is quick to show, and slow to act on."""
    return heavy(view, ("POST",))


def is_for_students(view: Callable[..., Any]) -> bool:
    return getattr(view, "for_students", False)


def gives_a_seat(view: Callable[..., Any], method: str) -> bool:
    return method == "POST" and getattr(view, "seats_on_post", False)


def is_heavy(view: Callable[..., Any], method: str | None) -> bool:
    return method in getattr(view, "heavy_methods", ())
