"""Training with feedback. Each trial takes two turns: the guess, and then the example's group."""

from dataclasses import replace
from typing import NamedTuple

from humanlab_core.design.blocks import BlockPlan
from humanlab_core.design.draws import take
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import Slot
from humanlab_core.steps.kind import Context, Form, Kind, Reading, Scene, SimulatedStudent

SECONDS_TO_GUESS = 2  # assumed
FEEDBACK_SECONDS = 1.5
GUESS_INPUT = "choice0"


class Trial(NamedTuple):
    """`round` and `number` count from 1, and `number` runs on through all the block's rounds."""

    round: int
    number: int
    example: int  # its place among the block's examples
    item: str
    label: int


def is_feedback(turn: int) -> bool:
    return turn % 2 == 1


def trial_at(block: BlockPlan, turn: int) -> Trial:
    assert block.rounds
    items, labels = block.examples["items"], block.examples["labels"]
    rounds_done, place = divmod(turn // 2, len(items))
    example = block.rounds[rounds_done][place]
    return Trial(rounds_done + 1, turn // 2 + 1, example, items[example], labels[example])


class Train(Kind):
    title = "Training"
    columns = ("train_seconds",)
    shows_examples = True

    def seconds(self, spec: Spec, slot: Slot | None, n: float) -> float:
        return (SECONDS_TO_GUESS + FEEDBACK_SECONDS) * spec.rounds * n

    def turns(self, scene: Scene) -> int:
        return 2 * scene.spec.rounds * len(scene.block.examples["items"])

    def carries_next_turn(self, scene: Scene) -> bool:
        return is_feedback(scene.turn) and scene.turn + 1 < self.turns(scene)

    def page(self, scene: Scene, reading: Reading) -> Context:
        context: Context = {"trial": as_asked(scene, scene.turn), "feedback": None, "next": None}
        if not is_feedback(scene.turn):
            return context
        block, label = scene.block, trial_at(scene.block, scene.turn).label
        context["step"] = "feedback"
        context["feedback"] = {
            "group": block.positive_name if label == 1 else block.negative_name,
            "was_right": scene.guess == label,
            "seconds": FEEDBACK_SECONDS,
        }
        if self.carries_next_turn(scene):
            context["next"] = as_asked(scene, scene.turn + 1)
        return context

    def read(self, scene: Scene, typed: Form) -> Reading:
        if is_feedback(scene.turn):
            return Reading(typed)
        if response := scene.block.labels_by_name.get(typed.get(GUESS_INPUT, "")):
            return Reading(typed, {"response": response})
        return Reading(typed, errors=[GUESS_INPUT])

    def simulate(self, scene: Scene, student: SimulatedStudent) -> Form:
        """The student knows only the examples whose feedback has come."""
        block = scene.block
        if is_feedback(scene.turn) or not block.rounds:
            return {}
        trial = trial_at(block, scene.turn)
        so_far = replace(block, examples=take(block.examples, block.rounds[0][: trial.number - 1]))
        return {GUESS_INPUT: student.sort(so_far, take(block.examples, [trial.example]))[0]}


def as_asked(scene: Scene, turn: int) -> Context:
    """All that a page may know of a trial before the guess is stored."""
    trial, count = trial_at(scene.block, turn), len(scene.block.examples["items"])
    return {
        "turn": turn,
        "item": scene.shown([trial.item])[0],
        "round": trial.round,
        "place": (trial.number - 1) % count + 1,
        "count": count,
    }


KIND = Train()
