"""A researcher's own classifier or function in the students' seats."""

import io
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from humanlab_core.arrays import Floats
from humanlab_core.design.value_checks import shown
from humanlab_core.errors import InputError
from humanlab_core.models.builtin import drawn_responses
from humanlab_core.models.recording import (
    Answers,
    Block,
    Progress,
    Recording,
    as_chances,
    tasks_with_attributes,
)
from humanlab_core.phrases import counted

LONGEST_CAUSE = 300

# A block's answers, and their chances of being 1 if the model gives those apart.
Given = tuple[object, object | None]


@dataclass(frozen=True)
class Item:
    """`name` is the word, the number, or a picture's file name. `attributes` are by name."""

    name: str
    attributes: dict[str, float]
    file: bytes | None = field(default=None, repr=False)

    @property
    def picture(self) -> Image.Image | None:
        """What the student saw. None for a word or a number."""
        return Image.open(io.BytesIO(self.file)) if self.file else None


def load_model(address: str) -> object:
    """What `FILE.py:NAME` or `MODULE:NAME` names."""
    place, _, name = address.rpartition(":")
    path = Path(place).expanduser()
    if path.suffix == ".py" and not path.is_file():
        raise InputError(f"There is no file {place}. Name a learner as FILE.py:NAME.")
    # As when Python runs a script, but last, so that no file there hides a library.
    sys.path.append(str(path.resolve().parent if path.suffix == ".py" else Path.cwd()))
    try:
        module = _module_of_file(path) if path.suffix == ".py" else import_module(place)
    except (Exception, SystemExit) as error:
        raise InputError(f"Cannot load {place}: {_cause(error)}") from error
    if not hasattr(module, name):
        raise InputError(f"{place} has no {shown(name)}. Name a classifier or a function in it.")
    return getattr(module, name)


def _module_of_file(path: Path) -> ModuleType:
    spec = spec_from_file_location(f"replayed_{path.stem}", path)  # it may be analysis.py
    assert spec
    assert spec.loader
    sys.modules[spec.name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def is_classifier(model: object) -> bool:
    return hasattr(model, "fit") and hasattr(model, "predict")


def check_model(model: object, name: str) -> None:
    if not is_classifier(model) and not callable(model):
        raise InputError(
            f"{name} is of type {type(model).__name__}. A learner is a classifier, with `fit` "
            "and `predict`, or a function f(examples, labels, questions)."
        )


def answer_by_own(
    recording: Recording, model: Any, name: str, seed: int, progress: Progress
) -> Answers:
    check_model(model, name)
    if is_classifier(model):
        # It is fitted to a few examples at a time, where threads only wait for each other.
        with threadpool_limits(1):
            return _by_classifier(recording, model, name, progress)

    def items(block: Block, names: list[str]) -> list[Item]:
        domain = recording.domains[block.task]
        return [
            Item(
                name,
                {key: float(each[domain.index[name]]) for key, each in domain.attributes.items()},
                recording.picture(name) if domain.display == "picture" else None,
            )
            for name in names
        ]

    def answer(block: Block) -> Given:
        examples = block.studied.examples
        studied, asked = items(block, examples["items"]), items(block, block.questions)
        return model(studied, list(examples["labels"]), asked), None

    answers = _block_by_block(recording, recording.tasks, answer, name, progress)
    answers.notes.extend(
        f"In {task}, `picture` was None. Export the study with --pictures to have them."
        for task in filter(recording.lacks_pictures, recording.tasks)
    )
    return replace(answers, responses=drawn_responses(recording, answers.predictions, seed))


def _by_classifier(recording: Recording, model: Any, name: str, progress: Progress) -> Answers:
    tasks, notes = tasks_with_attributes(recording)
    values = {
        task: np.array(list(recording.domains[task].attributes.values()), float).T for task in tasks
    }
    refused = []

    def answer(block: Block) -> Given:
        place, examples = recording.domains[block.task].index, block.studied.examples
        studied, asked = (
            values[block.task][[place[item] for item in items]]
            for items in (examples["items"], block.questions)
        )
        fresh = _fresh_copy(model)
        try:
            fresh.fit(studied, np.array(examples["labels"]))
            return fresh.predict(asked), _chances_of_plus(fresh, asked, examples["labels"])
        except Exception:
            if len(set(examples["labels"])) > 1:
                raise
            refused.append(block)
            return examples["labels"][:1] * len(asked), None

    answers = _block_by_block(recording, tasks, answer, name, progress)
    return replace(answers, notes=notes + answers.notes, details={"one_label_blocks": len(refused)})


def _chances_of_plus(fitted: Any, asked: Floats, labels: list[int]) -> Floats | None:
    """After a sample with one label, classifiers differ in their columns, so `predict` stands."""
    if not hasattr(fitted, "predict_proba") or len(set(labels)) == 1:
        return None
    column = list(getattr(fitted, "classes_", (-1, 1))).index(1)
    return np.asarray(fitted.predict_proba(asked), float)[:, column]


def _fresh_copy(model: Any) -> Any:
    if isinstance(model, type):
        return model()
    # scikit-learn's protocol, by which a copy forgets what the original was fitted to.
    return model.__sklearn_clone__() if hasattr(model, "__sklearn_clone__") else deepcopy(model)


def _block_by_block(
    recording: Recording,
    tasks: list[str],
    answer: Callable[[Block], Given],
    name: str,
    progress: Progress,
) -> Answers:
    responses = np.zeros(len(recording.students), np.int8)
    chances = as_chances(responses)
    # A model that warns does so in every block, which would bury everything else.
    with warnings.catch_warnings(record=True, action="always") as caught:
        for block in (block for block in recording.blocks if block.task in tasks):
            try:
                given, likely = map(_as_list, answer(block))
            except (Exception, SystemExit) as error:
                raise InputError(
                    f"{name} failed on {recording.where(block)}: {_cause(error)}{_line(error)}"
                ) from error
            count = len(block.questions)
            fault = _fault(given, count, labels=(-1,))
            if not fault and likely is not None:
                fault = _fault(likely, count, labels=())
            if fault:
                raise InputError(
                    f"{name} gave {fault} on {recording.where(block)}. For each question it must "
                    "give 1, -1, None, or a probability from 0 to 1."
                )
            own = np.array(given, float).clip(0, 1)
            responses[block.rows] = np.select([own > 0.5, own <= 0.5], [1, -1], 0)
            chances[block.rows] = own if likely is None else likely
            progress(count)
    notes = [
        f"The model gave {counted(len(caught), 'warning')}. The first: {_cause(each.message)}"
        for each in caught[:1]
    ]
    is_sure = np.array_equal(chances, as_chances(responses), equal_nan=True)
    return Answers(responses, notes, chances=None if is_sure else chances)


def _as_list(given: Any) -> Any:
    if isinstance(given, Iterable) and not isinstance(given, str | dict | set):
        return given.tolist() if hasattr(given, "tolist") else list(given)
    return given


def _fault(given: object, questions: int, labels: tuple[int, ...]) -> str:
    """Each answer may be None, a probability, or one of `labels`."""
    if not isinstance(given, list):
        return f"{shown(given)}, and no list,"
    if len(given) != questions:
        return f"{counted(len(given), 'answer')} to {counted(questions, 'question')}"
    for each in given:
        is_number = isinstance(each, Real) and not isinstance(each, bool)
        if each is not None and not (is_number and (each in labels or 0 <= round(each, 9) <= 1)):
            return f"the answer {each.item() if isinstance(each, np.generic) else each!r:.40}"
    if set(given) - {None, 1} == {-1, 0}:  # as from np.sign, whose ties would all count as -1
        return "both -1 and 0 (a tie is 0.5)"
    return ""


def _line(error: BaseException) -> str:
    """Where the model's own code was, which is the first frame outside this file."""
    frames = traceback.extract_tb(error.__traceback__)
    own = next((each for each in frames if each.filename != __file__), None)
    return f" ({Path(own.filename).name}, line {own.lineno})" if own else ""


def _cause(error: object) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:LONGEST_CAUSE]}"
