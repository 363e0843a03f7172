"""Sittings by screen reader, which take none of the class's seats and count in no result.

They share one stand-in seat, in a draw numbered before the first, which holds their examples.
Nobody holds that seat and it is never on offer. `Study.participants` leaves them out, and they are
also marked as excluded, so that nothing tries to seat them.
"""

from typing import Any

from humanlab_core.design.draws import samples_of_draw
from humanlab_core.design.materials import Materials
from humanlab_core.design.screen_reader import for_screen_reader, spoken_materials
from questionnaire.models import Draw, Participant, Seat, Study
from questionnaire.studies.stored_materials import materials_of

DRAW_NUMBER = 0


def placing(study: Study) -> dict[str, Any]:
    """The fields of a new `Participant` that set such a sitting apart. Needs the study's lock."""
    seat = study.seats.filter(draw__number=DRAW_NUMBER).first() or add_stand_in_seat(study)
    return {"screen_reader": True, "seat": seat, "holds_seat": False, "excluded": True}


def add_stand_in_seat(study: Study) -> Seat:
    spec = for_screen_reader(study.spec)
    materials, n = spoken_materials(spec, materials_of(study)), spec.sizes[0]
    samples = samples_of_draw(spec, materials, DRAW_NUMBER, n)
    draw = Draw.objects.create(study=study, number=DRAW_NUMBER, n=n, samples=samples)
    return Seat.objects.create(study=study, draw=draw, side="full", place=0, vacant=False)


def materials_for(student: Participant) -> Materials:
    materials = materials_of(student.study)
    return spoken_materials(student.design, materials) if student.screen_reader else materials
