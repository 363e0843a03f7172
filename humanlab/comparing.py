"""`humanlab.compare_models`. Only a study's slug loads Django; an export does not."""

import warnings
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from humanlab.replaying import (
    CHAT,
    database,
    is_slug,
    recording_of,
    replay_recording,
)
from humanlab_core.arrays import Floats
from humanlab_core.errors import InputError
from humanlab_core.learners.builtin import find_learner
from humanlab_core.models.comparison import ModelComparison, compare
from humanlab_core.models.fitting import BUILT_IN, FITTED
from humanlab_core.models.own_models import check_model, load_model
from humanlab_core.models.recording import Recording
from humanlab_core.readers.sources import Source


def compare_models(source: Source, models: Mapping[str, object] | None = None) -> pd.DataFrame:
    """Rank models by how well they predict the students' answers, in draws held out from the fit.

    `source` is as for `replay`. `guess`, `majority`, `rule`, `prototype` and `exemplar` are always
    compared. `models` adds classifiers, functions or simulated learners, by name. One that fails
    in a task is left out of it, with a warning. To fit a free parameter, give a list of versions,
    as in `{"mine": [gcm(c) for c in (2, 5, 10)]}`. Each fold takes the likeliest on the others.

    There is a row for each task and model, and `task` is "" for all the rules together:

    - `log_loss` is in nats an answer, and lower is better;
    - `behind` is its distance from the lowest, with a paired interval from `low` to `high`;
    - `agreement` is how often its likelier answer was the student's, among `answers`;
    - `best` is true only for a clear winner.
    """
    if not isinstance(models, Mapping | None):
        raise TypeError(
            'Give the models by name, as in {"forest": RandomForestClassifier()}, not as a '
            f"{type(models).__name__}."
        )
    comparison, _ = comparison_of(source, models or {})
    for note in comparison.notes:
        warnings.warn(note, stacklevel=2)
    return comparison.to_frame()


def comparison_of(
    source: Source, models: Mapping[str, object]
) -> tuple[ModelComparison, Recording]:
    """A study's saved machines join in."""
    loaded = {str(name): _versions(str(name), model) for name, model in models.items()}
    recording, predictions, notes = recording_of(source), {}, list[str]()
    if is_slug(source):
        with database():
            from analysis.machines.replays import saved_predictions

            predictions = saved_predictions(recording)
    for name, versions in loaded.items():
        predictions[name] = np.array([_predictions(recording, name, v, notes) for v in versions])
    comparison = compare(recording, predictions)
    if not comparison.rows:
        raise InputError("No answer in this class counts, so there is nothing to compare.")
    return replace(comparison, notes=[*dict.fromkeys(notes), *comparison.notes]), recording


def _versions(name: str, model: object) -> list[object]:
    versions = model if isinstance(model, list | tuple) and model else [model]
    return [_loaded(name, each) for each in versions]


def _loaded(name: str, model: object) -> object:
    """A mistake in naming a model stops everything, before any slow model has run."""
    if name in BUILT_IN or (isinstance(model, str) and model.strip().lower() in FITTED):
        raise InputError(f"“{name}” is built in, and always compared. Give yours another name.")
    if not isinstance(model, str):
        check_model(model, name)
        return model
    if model.startswith(CHAT):
        raise InputError("A language model joins the comparison through `replay SLUG --save`.")
    if ":" in model:
        return _loaded(name, load_model(model))
    find_learner(model)
    return model


def _predictions(recording: Recording, name: str, model: object, notes: list[str]) -> Floats:
    """A task at a time, so that a failure in one leaves the others. Adds to `notes`."""
    found = np.full(len(recording.students), np.nan)
    recording = replace(recording, training=None)  # it is slow to sit, and is not scored
    for task in recording.tasks:
        try:
            answers = replay_recording(recording.only([task]), model).answers
        except InputError as error:
            notes.append(f"“{name}” is left out of {task}: {error}")
        else:
            found[recording.rows_of(task)] = answers.predictions
            notes += [f"“{name}”, {task}: {note}" for note in answers.notes]
            if not answers.responses.any() and not answers.notes:
                notes.append(f"“{name}” is left out of {task}: it answered nothing.")
    return found
