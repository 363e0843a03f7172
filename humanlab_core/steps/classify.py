"""Sorting the probes and any studied ones or, after random labels, the examples themselves."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

from humanlab_core.design.blocks import BlockPlan
from humanlab_core.design.draws import Labelled
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import Slot
from humanlab_core.steps.kind import Context, Form, Kind, Reading, Scene, SimulatedStudent, numbered
from humanlab_core.steps.page_times import fit_into, read_times

SECONDS_A_QUESTION = 4


def one_by_one(spec: Spec) -> bool:
    return spec.question_display == "one_by_one"


class Classify(Kind):
    title = "Questions"
    columns: tuple[str, ...] = ("responses", "response_seconds", "classify_seconds")
    stored_as = "responses"  # 1 or -1 for each question
    timed_as = "response_seconds"  # see static/js/student/one_by_one.js

    def questions(self, block: BlockPlan) -> Labelled:
        return block.questions

    def seconds(self, spec: Spec, slot: Slot | None, n: float) -> float:
        if slot and slot.kind == "stability":
            studied = fmean(min(spec.most_studied_probes(task), n - 1) for task in spec.tasks)
            return SECONDS_A_QUESTION * (spec.probes + studied)
        return SECONDS_A_QUESTION * n

    def page(self, scene: Scene, reading: Reading) -> Context:
        items = scene.shown(self.questions(scene.block)["items"])
        return {
            "questions": reading.inputs("choice", items),
            "one_by_one": one_by_one(scene.spec),
            "at_once": 1 if one_by_one(scene.spec) else len(items),
        }

    def read(self, scene: Scene, typed: Form) -> Reading:
        labels, responses, errors = scene.block.labels_by_name, [], []
        for name in numbered("choice", self.questions(scene.block)["items"]):
            if typed.get(name) in labels:
                responses.append(labels[typed[name]])
            else:
                errors.append(name)
        reading = Reading(typed, {self.stored_as: responses}, errors)
        times = read_times(typed.get("answer_seconds", ""), len(responses))
        if times and one_by_one(scene.spec):
            reading.answer[self.timed_as] = times
        return reading

    def draft(self, scene: Scene, typed: Form) -> Form:
        names = numbered("choice", self.questions(scene.block)["items"])
        kept = {
            name: typed[name] for name in names if typed.get(name) in scene.block.labels_by_name
        }
        if times := read_times(typed.get("answer_seconds", ""), len(names)):
            kept["answer_seconds"] = ",".join(str(seconds or "") for seconds in times)
        if typed.get("place", "") in map(str, range(len(names))):
            kept["place"] = typed["place"]
        return kept

    def to_store(self, answer: Mapping[str, Any], seconds: float | None) -> Mapping[str, Any]:
        if fit_into(answer.get(self.timed_as, ()), seconds):
            return answer
        return {**answer, self.timed_as: None}

    def simulate(self, scene: Scene, student: SimulatedStudent) -> Form:
        return numbered("choice", student.sort(scene.block, self.questions(scene.block)))


KIND = Classify()
