"""A stored study as a recording to replay, and the machines that are saved with it."""

import json
import unicodedata
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePath

import numpy as np
import pandas as pd
from django.db import transaction
from django.db.models import Q

from analysis.export.answer_rows import examples_were_shown
from analysis.export.students import kinds_by_draw
from analysis.models import Machine, MachineBlock
from analysis.queries import EVERY_BLOCK, as_trials, blocks_of, trial_columns
from humanlab_core.arrays import Floats
from humanlab_core.errors import InputError
from humanlab_core.learners.builtin import MACHINES
from humanlab_core.models.fitting import BUILT_IN
from humanlab_core.models.recording import (
    NAMED,
    Recording,
    Studied,
    as_chances,
    by_first_appearance,
    record,
)
from humanlab_core.models.result import Replay
from questionnaire.accounts import audit
from questionnaire.models import Picture, Study
from questionnaire.seating.locks import lock_study
from questionnaire.sql.snapshot import snapshot
from questionnaire.studies.editing import find_study
from questionnaire.studies.stored_materials import materials_of, uploaded_pictures

LONGEST_NAME, MOST_SAVED = 40, 12
IDS = ("draw", "seat", "participant")
DRAW = "participant__seat__draw"
STUDIED = ("examples", "positive_name", "negative_name", "pk")
WHETHER_SHOWN = ("study_lost_seconds", "study_seconds", "spoilt", "responses")


def record_study(
    study: Study, builtin_pictures: Path | None, among: Q = EVERY_BLOCK, guesses: bool = True
) -> Recording:
    """`builtin_pictures` is the folder of those that come with humanlab. None loads no picture."""
    with snapshot():
        columns = trial_columns(study, items=True, guesses=guesses, among=among)
        materials = materials_of(study)
        answered = blocks_of(study).filter(among, responses__isnull=False)
        blocks = answered.values("participant", "position", "task", DRAW, *STUDIED, *WHETHER_SHOWN)
        kinds = kinds_by_draw(study, {block[DRAW] for block in blocks})
        studied = {
            (block["participant"], block["position"] + 1): Studied(
                block["examples"],
                block["positive_name"],
                block["negative_name"],
                key=block["pk"],
                kinds=kinds[block[DRAW]].get(block["task"], ()),
            )
            for block in blocks
            if examples_were_shown(block)
        }
        uploads = Picture.objects.filter(name__in=uploaded_pictures(study.materials.all()))
        files = uploads.values_list("name", "content") if builtin_pictures else ()
        own = {name: bytes(content) for name, content in files}

    @cache
    def picture(name: str) -> bytes | None:
        if builtin_pictures is None:
            return None
        return own.get(name) or (builtin_pictures / name).read_bytes()

    named = pd.DataFrame({name: columns[name] for name in NAMED}).assign(
        block=columns["position"] + 1
    )
    domains = {task: materials.domain_of(task) for task in study.spec.used_tasks}
    found = record(study.spec, as_trials(study, columns), named, studied, domains, picture)
    # The database's own ids would give away the order in which students arrived.
    every = pd.concat([part.named for part in (found, found.training) if part])
    every = every.assign(**{name: by_first_appearance(every[name]) + 1 for name in IDS})
    answers = len(found.named)
    training = found.training and replace(found.training, named=every[answers:])
    return replace(found, named=every[:answers], training=training)


def saved_predictions(recording: Recording) -> dict[str, Floats]:
    """Each saved machine's chance of answering 1 in every row, or NaN where it gave none."""
    rows_of = {block.studied.key: block.rows for block in recording.blocks}
    found = {}
    for machine in Machine.objects.filter(study__slug=recording.spec.slug).order_by("pk"):
        found[name_in_table(machine)] = own = np.full(len(recording.students), np.nan)
        saved = machine.blocks.filter(block__gte=min(rows_of), block__lte=max(rows_of))
        for block, responses, chances in saved.values_list("block", "responses", "chances"):
            if block in rows_of:
                # The student may have gone on to the block's recall since the replay.
                own[rows_of[block]][: len(responses)] = chances or as_chances(np.array(responses))
    return found


def name_in_table(machine: Machine) -> str:
    return f"{machine.name} (saved)" if machine.name in BUILT_IN else machine.name


def checked_name(slug: str, name: str) -> str:
    """The name as it will be stored, if a machine can be saved by it."""
    name = _tidy(name)
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"Give the machine a name of 1 to {LONGEST_NAME} characters.")
    if name.lower() in MACHINES:
        raise InputError(f"The built-in “{name}” is among the curves. Use another name.")
    if Machine.objects.filter(study__slug=slug).exclude(name=name).count() >= MOST_SAVED:
        raise InputError(
            f"A study keeps at most {MOST_SAVED} machines. Remove one with "
            f"`humanlab replay {slug} --forget NAME`."
        )
    return name


@transaction.atomic
def save_machine(replay: Replay, name: str) -> None:
    """In place of any by that name. Nothing is kept for a student who withdrew during the run."""
    study = find_study(replay.recording.spec.slug)
    lock_study(study.pk)  # as a withdrawal does
    study.machines.filter(name=name).delete()
    # Colleagues see the learner, and need not see the folders of whoever ran it.
    learner = PurePath(replay.learner).name if ".py:" in replay.learner else replay.learner
    machine = study.machines.create(
        name=name, learner=learner, settings=replay.details.get("settings", {})
    )
    exchanges = defaultdict(list)
    block_of_row = [block.studied.key for block in replay.recording.blocks for _ in block.questions]
    for each in replay.details.get("exchanges", ()):
        exchanges[block_of_row[each["row"]]].append({key: each[key] for key in ("prompt", "reply")})
    remaining = set(blocks_of(study).values_list("pk", flat=True))
    rows = (
        MachineBlock(
            machine=machine,
            block_id=block.studied.key,
            responses=replay.answers.responses[block.rows].tolist(),
            chances=_stored(replay.answers.chances, block.rows),
            exchanges="".join(f"{json.dumps(each)}\n" for each in exchanges[block.studied.key]),
        )
        for block in replay.recording.blocks
        if block.studied.key in remaining
    )
    MachineBlock.objects.bulk_create(rows, batch_size=500)
    audit.record(study, "machine", f"Saved “{name}”: {learner}", by=audit.COMMAND_LINE)


@transaction.atomic
def forget_machine(slug: str, name: str) -> None:
    study, name = find_study(slug), _tidy(name)
    if not study.machines.filter(name=name).delete()[0]:
        saved = ", ".join(study.machines.order_by("pk").values_list("name", flat=True))
        raise InputError(f"{study.slug} has no machine “{name}”. It has: {saved or 'none'}.")
    audit.record(study, "machine", f"Removed “{name}”", by=audit.COMMAND_LINE)


def _stored(chances: Floats | None, rows: slice) -> list[float | None] | None:
    if chances is None:
        return None
    return [None if np.isnan(each) else each for each in chances[rows].tolist()]


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())
