"""What a kind of step declares, and what it is given to work with."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from numpy.random import Generator

from humanlab_core.design.blocks import BlockPlan
from humanlab_core.design.draws import Labelled
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import Slot

Context = dict[str, Any]
Form = Mapping[str, str]  # what was typed or ticked, by the input's name


@dataclass(frozen=True)
class Scene:
    """What a page is about. `plan` is None outside the blocks."""

    spec: Spec
    plan: BlockPlan | None = None
    picture_folder: str = ""
    turn: int = 0  # which page of the step
    guess: int | None = None  # on a page of feedback

    @property
    def block(self) -> BlockPlan:
        assert self.plan, "This kind of step belongs inside a block."
        return self.plan

    def shown(self, items: Sequence[str]) -> list[str]:
        return as_shown(self.block.display, items, self.picture_folder)


def as_shown(display: str, items: Sequence[str], picture_folder: str) -> list[str]:
    """Each item as a page names it: the word itself, or the picture's address."""
    folder = picture_folder if display == "picture" else ""
    return [folder + item for item in items]


@dataclass
class Reading:
    """A form as read. `errors` names the inputs at fault; with any, nothing is stored.

    A form that `was_wrong` had a wrong answer, and not merely a slip, so it counts as a try.
    """

    typed: Form = field(default_factory=dict)
    answer: dict[str, Any] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    was_wrong: bool = False

    def inputs(self, prefix: str, texts: Sequence[str]) -> list[tuple[str, str, str, bool]]:
        """(name, text, what was typed, whether it is at fault) for a numbered row of inputs."""
        named = numbered(prefix, texts).items()
        return [(name, text, self.typed.get(name, ""), name in self.errors) for name, text in named]


def numbered(prefix: str, texts: Sequence[str]) -> dict[str, str]:
    return {f"{prefix}{place}": text for place, text in enumerate(texts)}


class SimulatedStudent(Protocol):
    """What a simulated student can do. `rng` serves any other answer."""

    rng: Generator

    def add(self, terms: Sequence[int]) -> int: ...
    def sort(self, block: BlockPlan, questions: Labelled) -> list[str]: ...
    def description(self) -> str: ...
    def confidence(self) -> int: ...


class Kind(ABC):
    """A kind of step. The defaults make a page that only has to be read.

    A step stores the values in its answer, and its time as NAME_seconds. Those that `columns`
    lists have a column in the block's row or, outside the blocks, in the student's. The others
    go into a `StepRecord` as JSON, so a new kind needs no migration, and from there into the
    export's `steps` table.
    """

    title: str  # in the Room, the preview and the ethics pack
    columns: tuple[str, ...] = ()
    shows_examples = False
    on_the_clock = False  # ends when the study time is up

    @abstractmethod
    def seconds(self, spec: Spec, slot: Slot | None, n: float) -> float:
        """How long the step is assumed to take, with `n` examples in the block at `slot`."""

    def turns(self, scene: Scene) -> int:
        """How many pages the step has. Each is shown, read and simulated by itself.

        Its form must send `scene.turn` as `turn`. All the answers go into one `StepRecord`.
        """
        return 1

    def carries_next_turn(self, scene: Scene) -> bool:
        """Whether this page takes no answer, and a script may go on from it without a request."""
        return False

    def page(self, scene: Scene, reading: Reading) -> Context:
        """What the template needs. `reading` holds a refused form, to be shown again."""
        return {}

    def read(self, scene: Scene, typed: Form) -> Reading:
        return Reading(typed)

    def draft(self, scene: Scene, typed: Form) -> Form:
        """What is kept of a form that was left unsent, to fill in the page when it next shows."""
        return {}

    def to_store(self, answer: Mapping[str, Any], seconds: float | None) -> Mapping[str, Any]:
        """The answer, less anything that the `seconds` which the step took show to be false."""
        return answer

    def own_words(self, spec: Spec, values: Mapping[str, Any]) -> Collection[str]:
        """Which values of a `StepRecord` could name people, and are exported only on request.

        Any that holds text, unless a kind knows that its text comes from a fixed list.
        """
        return [name for name, value in values.items() if '"' in json.dumps(value)]

    def simulate(self, scene: Scene, student: SimulatedStudent) -> Form:
        """The form as a simulated student fills it in."""
        return {}

    def wrong_sums(self, scene: Scene, answer: Mapping[str, Any]) -> int:
        """How many mistakes in the answer count against `min_filler_accuracy`."""
        return 0
