"""What can be done to a whole study."""

from collections.abc import Collection

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from humanlab_core.design.spec import SECRET_KEYS, Spec
from humanlab_core.errors import InputError
from humanlab_core.readers.study_file import write_study_file
from questionnaire.accounts import audit
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Role, Study
from questionnaire.studies import editing, opening


@study_view()
@require_POST
def change_state(request: StaffRequest, study: Study) -> HttpResponse:
    state = request.POST.get("state", "")
    if state != Study.State.OPEN:
        try:
            editing.set_state(study, state, by=request.user)
        except InputError as error:
            messages.error(request, str(error))
    elif to_read_first := try_to_open(request, study):
        return redirect(to_read_first, study.slug)
    onward = request.POST.get("next", "")
    is_ours = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)
    return redirect(onward if is_ours else "studies")


def try_to_open(request: StaffRequest, study: Study) -> str | None:
    """Open the study, or give the route of the page that must be read first."""
    try:
        editing.set_state(
            study, Study.State.OPEN, by=request.user, seen=request.POST.getlist("seen")
        )
    except opening.StillRevealed as error:
        messages.error(request, str(error))
        return "room"
    except opening.WrongRecruiter as error:
        messages.error(request, str(error))
        return "design"
    except opening.PastClosingTime as error:
        messages.error(request, error.problems["closes_at"])
        return "design"
    except opening.UnreadWords:
        messages.info(request, "Not open yet: read and confirm the words first.")
        return "words"
    except opening.UnseenWarnings:
        messages.info(request, "Not open yet: read the warning below first.")
        return "design"
    return None


def say_if_unopened(request: StaffRequest, before: Study, after: Study) -> None:
    if before.state != Study.State.DRAFT and after.state == Study.State.DRAFT:
        cure = "Read the warning" if after.words_confirmed else "Confirm the new words"
        messages.warning(
            request, f"The study is a draft again, so nobody can join. {cure}, then open it."
        )


@study_view()
@require_POST
def copy(request: StaffRequest, study: Study) -> HttpResponse:
    return redirect("design", copied(request, study).slug)


def copied(request: StaffRequest, study: Study) -> Study:
    made = editing.copy_study(study, by=request.user)
    said = "This is the copy: the same design, new draws and no answers."
    if study.spec.completion_url:
        said += " Your recruiter’s addresses are not copied."
    messages.success(request, said)
    return made


@study_view(Role.ADMIN)
def delete(request: StaffRequest, study: Study) -> HttpResponse:
    students = study.everyone.count()
    must_type = students > 0 and not study.spec.rehearsal
    typed = request.POST.get("slug", "")
    if request.method == "POST" and (not must_type or typed.strip().lower() == study.slug):
        editing.delete_study(study, by=request.user)
        messages.success(request, f"Deleted “{study.title}”.")
        return redirect("studies")
    context = {"study": study, "students": students, "must_type": must_type, "typed": typed}
    return render(request, "builder/delete.html", context | {"current": "design"})


@study_view()
def shareable_file(request: StaffRequest, study: Study) -> HttpResponse:
    return as_download(study.spec, without=SECRET_KEYS)


@study_view(Role.ADMIN)
@require_POST
def whole_file(request: StaffRequest, study: Study) -> HttpResponse:
    audit.record(study, "export", "study file, with its seed and addresses", by=request.user)
    return as_download(study.spec)


def as_download(spec: Spec, without: Collection[str] = ()) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{spec.slug}.toml"'}
    text = write_study_file(spec, without=without)
    return HttpResponse(text, "application/toml; charset=utf-8", headers=headers)
