"""What a student would see, made from unsaved blocks, so that no seat is taken."""

from dataclasses import replace

from humanlab_core.design.blocks import plan_block
from humanlab_core.design.draws import samples_of_draw
from humanlab_core.design.screen_reader import for_screen_reader, spoken_materials
from humanlab_core.design.timeline import BOTH_SIDES, slots
from humanlab_core.steps.sequence import steps
from questionnaire.models import Block, Study
from questionnaire.steps.screens import Screen
from questionnaire.studies.stored_materials import materials_of

NO_REAL_DRAW = 0  # real draws count from 1, so even the study's own seed would show none of them


def preview_screens(
    study: Study, side: str, n: int, seed: int = 0, condition: str = "", screen_reader: bool = False
) -> list[Screen]:
    """Every step after consent. The two sides of one `seed` and `n` make a pair.

    In the pilot design one student sits both sides, whichever `side` is asked for. `condition`
    defaults to the first. A sitting by `screen_reader` has one side, size and condition.
    """
    design, materials = study.spec, materials_of(study)
    if screen_reader:
        design = for_screen_reader(design)
        side, n, condition = "full", design.sizes[0], ""
        materials = spoken_materials(design, materials)
    condition = condition or design.condition_names[0]
    spec = replace(design.in_condition(condition), seed=seed)
    seat_side = BOTH_SIDES if spec.one_student_a_draw else side
    samples = samples_of_draw(spec, materials, NO_REAL_DRAW, n)
    plans = (
        plan_block(
            spec,
            materials,
            draw_number=NO_REAL_DRAW,
            n=n,
            samples=samples,
            seat_side=seat_side,
            seat_place=0,
            position=position,
        )
        for position in range(len(slots(spec, seat_side)))
    )
    blocks = {plan.position: Block(**vars(plan)) for plan in plans}
    return [
        Screen(
            design,
            seat_side,
            index,
            None if step.block is None else blocks[step.block],
            seconds_left=spec.study_seconds,
            condition=condition,
        )
        for index, step in enumerate(steps(spec, seat_side))
    ]
