"""A simulated class's recording, dealt by the code that deals a real class's, with no database."""

from dataclasses import replace

import pandas as pd

from humanlab import Trials
from humanlab_core.design.blocks import plan_block
from humanlab_core.design.draws import probe_places, samples_of_draw, size_of_draw
from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.timeline import seats_of_a_draw, slots
from humanlab_core.learners.builtin import find_learner
from humanlab_core.models.builtin import answer_by_builtin
from humanlab_core.models.recording import NAMED, Studied, record


def simulated_recording(spec, students, learner, seed=0):
    spec, rows, studied = replace(spec, seed=seed), [], {}
    materials, seats = assemble_materials(spec), seats_of_a_draw(spec)
    for student in range(students):
        draw, (side, place) = student // len(seats) + 1, seats[student % len(seats)]
        n = size_of_draw(spec, draw)
        samples = samples_of_draw(spec, materials, draw, n)
        seat = {"draw_number": draw, "n": n, "seat_side": side, "seat_place": place}
        for block in range(len(slots(spec, side))):
            plan = plan_block(spec, materials, **seat, samples=samples, position=block)
            studied[student, block] = Studied(plan.examples, "A", "B")
            size = n if plan.kind == "stability" else len(plan.examples["items"])
            own = {"kind": plan.kind, "task": plan.task, "n": size, "draw": draw, "block": block}
            own |= {"side": plan.side, "participant": student, "seat": student, "response": 1}
            for probe in probe_places(plan.questions):
                item, label = (plan.questions[key][probe] for key in ("items", "labels"))
                rows.append(own | {"probe": probe, "item": item, "label": label})
    table = pd.DataFrame(rows)
    trials = Trials.from_columns(**table.drop(columns=["item", "block"]), simulated=True)
    domains = {task: materials.domain_of(task) for task in trials.task_names}
    blank = record(spec, trials, table[list(NAMED)], studied, domains, {}.get)
    return answered(blank, answer_by_builtin(blank, find_learner(learner), seed).responses)


def answered(recording, responses):
    return replace(recording, students=recording.students.assign(response=responses))
