"""`humanlab.replay`. Only a study's slug loads Django; an export does not."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from humanlab.assets import ASSETS_DIR
from humanlab_core.design.value_checks import suggestion
from humanlab_core.errors import InputError
from humanlab_core.learners.builtin import find_learner
from humanlab_core.models.builtin import answer_by_builtin, answer_by_fitted
from humanlab_core.models.chat import Interview
from humanlab_core.models.endpoint import Chat
from humanlab_core.models.fitting import FITTED
from humanlab_core.models.from_export import read_recording
from humanlab_core.models.own_models import answer_by_own, load_model
from humanlab_core.models.recording import Answers, Recording
from humanlab_core.models.result import Replay
from humanlab_core.models.training import guesses_of_builtin, guesses_of_own
from humanlab_core.readers.sources import Source

CHAT = "chat:"
LOCALE, PICTURES = ASSETS_DIR / "locale", ASSETS_DIR / "static" / "pictures"


def replay(
    source: Source,
    learner: object,
    *,
    tasks: Sequence[str] = (),
    seed: int = 0,
    save: str | None = None,
    base_url: str = "",
    **chat: Any,
) -> Replay:
    """Give a model each student's examples and questions, and measure it as they are measured.

    `source` is an export, what `load` returns for one, a list of those, or a study's slug.
    `learner` is one of:

    - a simulated learner, such as "nearest", or the fitted "rule", "prototype" or "exemplar";
    - a classifier with `fit` and `predict`, of which each block gets a fresh copy;
    - a function `f(examples, labels, questions)`, which gives each question 1, -1, None or the
      probability of 1, from which its response is drawn. Labels are 1 and -1, and the examples
      and questions are `Item`s, with a `name` and `attributes`;
    - "FILE.py:NAME" or "MODULE:NAME", for either of those;
    - "chat:MODEL", with `base_url` and any other settings of `Chat`.

    `tasks` keeps only some. `seed` fixes the responses that are drawn by chance. With a slug,
    `save` is the name by which the model is shown on the study's Machines page.
    """
    known = ["tasks", "seed", "save", *(each.name for each in fields(Chat) if each.kw_only)]
    for name in chat.keys() - known:
        raise InputError(f"replay has no keyword `{name}`. {suggestion(name, known)}")
    who = chosen(learner, base_url, chat)
    if save is None:
        return replay_recording(recording_of(source, tasks), who, seed)
    require_slug(source)
    recording = recording_of(source, tasks, stored=True)
    name = name_to_save(recording, save)
    found = replay_recording(recording, who, seed)
    save_with_study(found, name)
    return found


def require_slug(source: Source) -> None:
    if not is_slug(source, stored=True):
        raise InputError(
            "A machine is saved with a study. Give the study's slug, not an export, on the "
            "computer that serves it."
        )


def name_to_save(recording: Recording, name: str) -> str:
    """Checked before the model runs, which may take hours."""
    from analysis.machines.replays import checked_name

    return checked_name(recording.spec.slug, name)


def save_with_study(found: Replay, name: str) -> None:
    with database():
        from analysis.machines.replays import save_machine

        save_machine(found, name)
    say(f"Saved as “{name}”, on the study's Machines page.")


def chosen(learner: object, base_url: str, settings: dict[str, Any]) -> object:
    """A `Chat` in place of "chat:MODEL"."""
    if isinstance(learner, str) and learner.startswith(CHAT):
        return Chat(learner.removeprefix(CHAT), base_url, **settings)
    if base_url or settings:
        option = "base-url" if base_url else next(iter(settings)).replace("_", "-")
        raise InputError(f"--{option} is for a language model. Name one as chat:MODEL.")
    return learner


def is_slug(source: Source, stored: bool = False) -> bool:
    """A bare name, unless a file has it, or an unpacked export and no `stored` study is meant."""
    if not isinstance(source, str) or not source or set("./\\~") & set(source):
        return False
    return not Path(source).is_file() and (stored or not Path(source, "manifest.json").exists())


def recording_of(source: Source, tasks: Sequence[str] = (), stored: bool = False) -> Recording:
    if is_slug(source, stored):
        with database():
            from analysis.machines.replays import record_study
            from questionnaire.studies.editing import find_study

            recording = record_study(find_study(str(source)), PICTURES)
    else:
        recording = read_recording(source, PICTURES)
    return recording.only([tasks] if isinstance(tasks, str) else tasks) if tasks else recording


@contextmanager
def database() -> Iterator[None]:
    from humanlab.cli import set_up_django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "humanlab.settings")
    # Jupyter runs each cell inside an event loop, where Django would refuse every query.
    os.environ.setdefault("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    set_up_django()
    from humanlab.database import drop_dead_connection, explained_errors, migrate, require_database

    with explained_errors():
        drop_dead_connection()  # a model may have run for hours since it was last used
        require_database()
        migrate()
        yield


def replay_recording(recording: Recording, learner: object, seed: int = 0) -> Replay:
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    name = name_of(learner)
    return Replay(name, recording, _answers(recording, learner, name, seed))


def name_of(learner: object) -> str:
    if isinstance(learner, Chat):
        return f"{CHAT}{learner.model}"
    if isinstance(learner, str):
        return learner if ":" in learner else learner.strip().lower()
    return str(getattr(learner, "__name__", type(learner).__name__))


def _answers(recording: Recording, learner: object, name: str, seed: int) -> Answers:
    training = recording.training
    if isinstance(learner, Chat):
        if recording.students.study_names[1:]:
            raise InputError("A language model reads a study's own words. Give it one at a time.")
        interview = Interview(recording, learner, LOCALE, say)
        say(interview.announcement)
        with _bar(len(interview.waiting), "requests") as bar:
            return interview.run(bar.update)
    if isinstance(learner, str) and ":" not in learner:
        if name.endswith(".py"):
            raise InputError(f"Say which of its names is the learner, as in {learner}:model.")
        if name in FITTED:
            return answer_by_fitted(recording, name, seed)
        builtin = find_learner(name)
        guesses = guesses_of_builtin(training, builtin, seed) if training else None
        return replace(answer_by_builtin(recording, builtin, seed), guesses=guesses)
    model = load_model(learner) if isinstance(learner, str) else learner
    questions = sum(len(part.students) for part in (recording, training) if part)
    with _bar(questions, "questions") as bar:
        answers = answer_by_own(recording, model, name, seed, bar.update)
        guesses = guesses_of_own(training, model, name, seed, bar.update) if training else None
    return replace(answers, guesses=guesses)


def _bar(total: int, unit: str) -> tqdm:
    return tqdm(total=total, unit=f" {unit}", delay=0.5, leave=False, disable=None)


def say(sentence: str) -> None:
    tqdm.write(sentence, file=sys.stderr)
