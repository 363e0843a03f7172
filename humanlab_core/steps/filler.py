"""Sums, which keep the student from rehearsing the examples."""

from collections.abc import Mapping
from typing import Any

from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import Slot
from humanlab_core.steps.kind import Context, Form, Kind, Reading, Scene, SimulatedStudent, numbered

SECONDS_A_SUM = 6
MAX_SUM_LENGTH = 9


class Filler(Kind):
    title = "Sums"
    columns = ("sum_answers", "filler_seconds")

    def seconds(self, spec: Spec, slot: Slot | None, n: float) -> float:
        return SECONDS_A_SUM * spec.filler_questions

    def page(self, scene: Scene, reading: Reading) -> Context:
        texts = [f"{a} + {b}" if b >= 0 else f"{a} − {-b}" for a, b in scene.block.sums]
        return {"sums": reading.inputs("sum", texts)}

    def read(self, scene: Scene, typed: Form) -> Reading:
        answers, errors = [], []
        for place in range(len(scene.block.sums)):
            text = typed.get(f"sum{place}", "").strip().replace("−", "-")
            if text.removeprefix("-").isdecimal() and len(text) <= MAX_SUM_LENGTH:
                answers.append(int(text))
            else:
                errors.append(f"sum{place}")
        return Reading(typed, {"sum_answers": answers}, errors)

    def simulate(self, scene: Scene, student: SimulatedStudent) -> Form:
        return numbered("sum", [str(student.add(terms)) for terms in scene.block.sums])

    def wrong_sums(self, scene: Scene, answer: Mapping[str, Any]) -> int:
        pairs = zip(scene.block.sums, answer["sum_answers"], strict=True)
        return sum(sum(terms) != given for terms, given in pairs)


KIND = Filler()
