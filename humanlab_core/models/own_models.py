"""A researcher's own classifier or function in the students' seats."""

import io
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from PIL import Image

from humanlab_core.design.value_checks import shown
from humanlab_core.errors import InputError
from humanlab_core.models.recording import (
    Answers,
    Block,
    Progress,
    Recording,
    tasks_with_attributes,
)
from humanlab_core.phrases import counted

LONGEST_CAUSE = 300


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


def answer_by_own(recording: Recording, model: Any, name: str, progress: Progress) -> Answers:
    if hasattr(model, "fit") and hasattr(model, "predict"):
        return _by_classifier(recording, model, name, progress)
    if not callable(model):
        raise InputError(
            f"{name} is of type {type(model).__name__}. A learner is a classifier, with `fit` "
            "and `predict`, or a function f(examples, labels, questions)."
        )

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

    def answer(block: Block) -> object:
        examples = block.studied.examples
        studied, asked = items(block, examples["items"]), items(block, block.questions)
        return model(studied, list(examples["labels"]), asked)

    answers = _block_by_block(recording, recording.tasks, answer, name, progress)
    answers.notes.extend(
        f"In {task}, `picture` was None. Export the study with --pictures to have them."
        for task in filter(recording.lacks_pictures, recording.tasks)
    )
    return answers


def _by_classifier(recording: Recording, model: Any, name: str, progress: Progress) -> Answers:
    tasks, notes = tasks_with_attributes(recording)
    values = {
        task: np.array(list(recording.domains[task].attributes.values()), float).T for task in tasks
    }
    refused = []

    def answer(block: Block) -> object:
        place, examples = recording.domains[block.task].index, block.studied.examples
        studied, asked = (
            values[block.task][[place[item] for item in items]]
            for items in (examples["items"], block.questions)
        )
        fresh = _fresh_copy(model)
        try:
            fresh.fit(studied, np.array(examples["labels"]))
            return fresh.predict(asked)
        except Exception:
            if len(set(examples["labels"])) > 1:
                raise
            refused.append(block)
            return examples["labels"][:1] * len(asked)

    answers = _block_by_block(recording, tasks, answer, name, progress)
    if refused:
        notes.append(
            f"In {len(refused):,} of {counted(len(recording.blocks), 'block')} the classifier "
            "refused a sample with one label. Every answer there is that label."
        )
    return Answers(answers.responses, notes + answers.notes, {"one_label_blocks": len(refused)})


def _fresh_copy(model: Any) -> Any:
    if isinstance(model, type):
        return model()
    # scikit-learn's protocol, by which a copy forgets what the original was fitted to.
    return model.__sklearn_clone__() if hasattr(model, "__sklearn_clone__") else deepcopy(model)


def _block_by_block(
    recording: Recording,
    tasks: list[str],
    answer: Callable[[Block], object],
    name: str,
    progress: Progress,
) -> Answers:
    responses = np.zeros(len(recording.students), np.int8)
    # A model that warns does so in every block, which would bury everything else.
    with warnings.catch_warnings(record=True, action="always") as caught:
        for block in (block for block in recording.blocks if block.task in tasks):
            try:
                given = answer(block)
                if isinstance(given, Iterable) and not isinstance(given, str | dict | set):
                    given = given.tolist() if hasattr(given, "tolist") else list(given)
            except (Exception, SystemExit) as error:
                raise InputError(
                    f"{name} failed on {recording.where(block)}: {_cause(error)}{_line(error)}"
                ) from error
            if fault := _fault(given, len(block.questions)):
                raise InputError(
                    f"{name} gave {fault} on {recording.where(block)}. "
                    "It must give 1, -1 or None for each question."
                )
            assert isinstance(given, list)
            responses[block.rows] = [each or 0 for each in given]
            progress(len(given))
    notes = [
        f"The model gave {counted(len(caught), 'warning')}. The first: {_cause(each.message)}"
        for each in caught[:1]
    ]
    return Answers(responses, notes)


def _fault(given: object, questions: int) -> str:
    if not isinstance(given, list):
        return f"{shown(given)}, and no list,"
    if len(given) != questions:
        return f"{counted(len(given), 'answer')} to {counted(questions, 'question')}"
    for each in given:
        is_number = isinstance(each, Real) and not isinstance(each, bool)
        if each is not None and not (is_number and each in (1, -1)):
            return f"the answer {each.item() if isinstance(each, np.generic) else each!r:.40}"
    return ""


def _line(error: BaseException) -> str:
    """Where the model's own code was, which is the first frame outside this file."""
    frames = traceback.extract_tb(error.__traceback__)
    own = next((each for each in frames if each.filename != __file__), None)
    return f" ({Path(own.filename).name}, line {own.lineno})" if own else ""


def _cause(error: object) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:LONGEST_CAUSE]}"
