"""Where a researcher reads descriptions, and picks a few for the slides."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from analysis.results.coding.order import reading_order
from analysis.results.coding.saving import current_text, fingerprint
from analysis.slides.quotes import LONGEST, MOST_A_TASK, quotable
from humanlab_core.errors import InputError
from humanlab_core.stats.disclosure import FEWEST_IN_A_CLASS
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Study
from questionnaire.seating.locks import lock_study

ON_A_PAGE = 60


@study_view()
def pick(request: StaffRequest, study: Study) -> HttpResponse:
    keys = {entry.block: entry.key for entry in reading_order(study)}
    if request.method == "POST":
        key, _, shown = (request.POST.get("pick") or request.POST.get("drop", "")).partition(":")
        block = next((block for block in keys if keys[block] == key), None)
        try:
            set_picked(study, block, shown, picked="pick" in request.POST)
        except InputError as error:
            messages.error(request, str(error))
            return redirect(request.get_full_path())
        return redirect(f"{request.get_full_path()}#{key}")

    written = set(quotable(study).values_list("task", flat=True).distinct())
    tasks = {name: task for name, task in study.spec.used_tasks.items() if name in written}
    task = request.GET.get("task", "")
    task = task if task in tasks else next(iter(tasks), "")
    blocks = quotable(study).filter(task=task).in_bulk()
    rows = [
        {"key": key, "text": text, "shown": fingerprint(text), "picked": blocks[block].picked}
        for block, key in keys.items()
        if block in blocks
        for text in [current_text(blocks[block])]
    ]
    context = {
        "study": study,
        "tasks": tasks.values(),
        "task": task,
        "page": Paginator(rows, ON_A_PAGE).get_page(request.GET.get("page")),
        "picked": [row for row in rows if row["picked"]],
        "limits": {"picks": MOST_A_TASK, "letters": LONGEST, "students": FEWEST_IN_A_CLASS},
    }
    return render(request, "slides/pick.html", context)


@transaction.atomic
def set_picked(study: Study, block_id: int | None, shown: str, *, picked: bool) -> None:
    """`shown` is the fingerprint of the text that the researcher read. Raises `InputError`."""
    lock_study(study.pk)
    block = quotable(study).filter(pk=block_id).first() if block_id else None
    if block is None:
        raise InputError("That description can no longer be shown: its writer may have withdrawn.")
    if picked and fingerprint(current_text(block)) != shown:
        raise InputError("Somebody has just edited that description. Read it again, then pick it.")
    others = quotable(study).filter(task=block.task, picked=True).exclude(pk=block.pk)
    if picked and others.count() >= MOST_A_TASK:
        raise InputError(f"A slide holds {MOST_A_TASK} descriptions. Take one off first.")
    quotable(study).filter(pk=block.pk).update(picked=picked)
