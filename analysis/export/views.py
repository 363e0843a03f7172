"""Downloading an export."""

from contextlib import suppress
from tempfile import TemporaryFile

from django.contrib import messages
from django.http import FileResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from analysis.export.options import Options
from humanlab_core.errors import InputError
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Role, Study

CONTENT_TYPES = {
    "zip": "application/zip",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@study_view(Role.ADMIN)
def export(request: StaffRequest, study: Study) -> HttpResponseBase:
    from analysis.export.exporting import export_study  # slow to import

    if request.method != "POST":
        return redirect("data", study.slug)
    file_type = "xlsx" if request.POST.get("type") == "xlsx" else "zip"
    options = Options(*(request.POST.get(name) == "yes" for name in Options._fields))
    if file_type != "zip":  # the box says that the pictures go in the zip
        options = options._replace(pictures=False)
    # Finished before a byte is sent, and sent with its length: a browser then knows a cut file.
    file = TemporaryFile()  # noqa: SIM115  (the response closes it)
    try:
        export_study(study, file, file_type=file_type, by=request.user, **options._asdict())
    except (InputError, OSError) as error:
        with suppress(OSError):
            file.close()
        cause = f"Check the disk: {error.strerror}." if isinstance(error, OSError) else error
        messages.error(request, f"Nothing was exported. {cause}")
        return redirect("data", study.slug)
    file.seek(0)
    name = f"{study.slug}-simulated" if study.spec.rehearsal else study.slug
    if options.chosen:
        name += "-with-" + "-".join(options.chosen)
    return FileResponse(
        file,
        as_attachment=True,
        filename=f"{name}.{file_type}",
        content_type=CONTENT_TYPES[file_type],
    )
