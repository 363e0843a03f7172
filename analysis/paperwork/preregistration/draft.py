"""The whole draft, and its download."""

import io
from collections.abc import Iterator

from django.http import FileResponse
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.views.decorators.http import require_safe

from analysis.paperwork.preregistration.design import design, exclusions
from analysis.paperwork.preregistration.document import Heading, Part, ToFill, as_docx
from analysis.paperwork.preregistration.inference import Analysis, hypotheses, measures, tests
from analysis.paperwork.preregistration.sample_size import sample_size
from humanlab_core import __version__
from humanlab_core.phrases import counted
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Study
from questionnaire.studies.stored_materials import materials_of

DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
VAHDAT = (
    "Vahdat, M., Oneto, L., Ghio, A., Anguita, D., Funk, M. and Rauterberg, M. (2015). Human "
    "Algorithmic Stability and Human Rademacher Complexity. Proceedings of ESANN 2015, Bruges."
)
SIX_TYPES = [
    "Nosofsky, R. M., Gluck, M. A., Palmeri, T. J., McKinley, S. C. and Glauthier, P. (1994). "
    "Comparing models of rule-based classification learning: a replication and extension of "
    "Shepard, Hovland, and Jenkins (1961). Memory & Cognition 22, 352–369.",
    "Shepard, R. N., Hovland, C. I. and Jenkins, H. M. (1961). Learning and memorization of "
    "classifications. Psychological Monographs 75(13).",
]
ZOU = (
    "Zou, G. Y. and Donner, A. (2008). Construction of confidence limits about effect measures: a "
    "general approach. Statistics in Medicine 27, 1693–1702."
)


@study_view()
@require_safe
def preregistration(request: StaffRequest, study: Study) -> FileResponse:
    content = as_docx(f"Preregistration: {study.title}", draft(study))
    name = f"{study.slug}-preregistration.docx"
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name, content_type=DOCX)


def draft(study: Study) -> Iterator[Part]:
    spec, materials = study.spec, materials_of(study)
    analysis = Analysis.of(spec, materials)
    yield (
        f"A draft, written by humanlab {__version__} from the settings of the study "
        f"“{study.slug}” on {format_date(timezone.localdate(), 'j F Y')}."
    )
    yield ToFill(
        "Add the authors. Complete each highlighted passage. Editing this file changes nothing in "
        "the study, so after a change of design, download it again."
    )
    yield Heading("Existing data")
    yield existing_data(study)
    yield from hypotheses(analysis)
    yield from design(spec, materials)
    yield from measures(analysis)
    yield from sample_size(study, analysis)
    yield from exclusions(spec)
    yield from tests(analysis)
    yield Heading("References")
    if any(task.shj_type for task in spec.used_tasks.values()):
        yield from SIX_TYPES
    yield from [VAHDAT, ZOU] if spec.conditions else [VAHDAT]


def existing_data(study: Study) -> Part:
    if study.spec.rehearsal:
        return ToFill("This is a rehearsal, with simulated data. Preregister the real study.")
    if not study.frozen:
        return "Nobody has taken part in this study, and it holds no data."
    return ToFill(
        "Data collection has begun: the study holds data from "
        f"{counted(study.participants.count(), 'participant')}. Say what you have seen of it."
    )
