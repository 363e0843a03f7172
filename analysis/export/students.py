"""A study's students under new ids and in a new order, read a few at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import SystemRandom
from typing import Any, NamedTuple

import numpy as np
from django.db.models import JSONField

from analysis.export.declarations import exportable
from analysis.export.options import Options
from analysis.queries import INCLUDED, attempts, trial_columns, with_json
from humanlab_core.design.draws import kinds_by_task
from humanlab_core.steps.sequence import steps
from humanlab_core.stimuli.domains import Kinds
from humanlab_core.trials.columns import OF_GUESSES
from questionnaire.models import Block, Guess, Participant, StepRecord, Study

STUDENTS_AT_ONCE = 100
READ_AS_TRIALS = {"questions", "recall_questions", "recall_responses"}
OF_GUESSES_READ_AS_TRIALS = {"round", "item", "label", "response", "late"}
# The columns of `trial_columns` that an export may hold as they are.
TRIAL_COLUMNS = "kind task n side probe label response included spoilt position item late"

Fields = dict[str, Any]
Trial = tuple[Any, ...]


class Student(NamedTuple):
    """`fields` and `blocks` hold exportable fields only, so no table can leak another.

    `trials` hold the `TRIAL_COLUMNS` of the student's answers, then `round` and `trial`, in the
    order of asking. A block has its `guesses` by trial. `records` are their
    `StepRecord`s, each with its `block` and the names of the values that are `withheld`.
    """

    participant: str
    draw: str
    seat: str
    side: str
    n: int
    attempt: int | None
    simulated: bool
    provisional: bool
    both_sides: bool
    fields: Fields
    blocks: list[Fields]
    trials: list[Trial]
    records: list[Fields]
    kinds: dict[str, list[str]]  # of figure, that each task labelled +1 in their draw


def new_ids(letter: str, old_ids: Iterable[int]) -> dict[int, str]:
    """The letter keeps a spreadsheet from reading an id as a number."""
    old = list(old_ids)
    numbers = SystemRandom().sample(range(16**8), len(old))
    return {pk: f"{letter}{number:08x}" for pk, number in zip(old, numbers, strict=True)}


def students_of(study: Study, options: Options) -> Iterator[list[Student]]:
    """Batches of students, in the order of their new ids. Read them inside one snapshot."""
    participants = new_ids("p", study.participants.values_list("pk", flat=True))
    draws = new_ids("d", study.draws.values_list("pk", flat=True))
    seats = new_ids("s", study.seats.values_list("pk", flat=True))
    ranks = attempts(study)
    order = sorted(participants, key=participants.__getitem__)
    for start in range(0, len(order), STUDENTS_AT_ONCE):
        batch = order[start : start + STUDENTS_AT_ONCE]
        people = people_by_id(batch, options.questions)
        blocks = blocks_by_id(batch, options.descriptions)
        records = records_by_id(study, people, options.descriptions)
        trials = trials_by_id(study, batch)
        kinds = kinds_by_draw(study, {person["seat__draw"] for person in people.values()})
        yield [
            Student(
                participant=participants[pk],
                draw=draws[people[pk]["seat__draw"]],
                seat=seats[people[pk]["seat"]],
                side=people[pk]["seat__side"],
                n=people[pk]["seat__draw__n"],
                attempt=ranks.get(pk),
                simulated=study.spec.rehearsal,
                provisional=not study.is_closed,
                both_sides=study.spec.tests_both_sides,
                fields=people[pk],
                blocks=blocks[pk],
                trials=trials[pk],
                records=records[pk],
                kinds=kinds[people[pk]["seat__draw"]],
            )
            for pk in batch
        ]


def people_by_id(ids: list[int], questions: bool) -> dict[int, Fields]:
    people = Participant.objects.filter(pk__in=ids).values(
        *exportable("Participant", on_request=questions),
        *(f"seat__{name}" for name in exportable("Seat")),
        *(f"seat__draw__{name}" for name in exportable("Draw")),
    )
    return {person["id"]: person for person in people}


def kinds_by_draw(study: Study, draws: set[int]) -> dict[int, dict[str, list[str]]]:
    rules = {name: task.rule for name, task in study.spec.used_tasks.items()}
    fixed = {name: list(rule.kinds) for name, rule in rules.items() if isinstance(rule, Kinds)}
    if not (fixed and study.spec.shuffle_features):
        return dict.fromkeys(draws, fixed)
    stored = study.draws.filter(pk__in=draws).values_list("pk", "samples")
    return {draw: kinds_by_task(samples) for draw, samples in stored}


def blocks_by_id(ids: list[int], descriptions: bool) -> dict[int, list[Fields]]:
    blocks = Block.objects.filter(participant__in=ids).order_by("participant", "position")
    fields = set(exportable("Block", on_request=descriptions)) - READ_AS_TRIALS
    lists = [name for name in fields if isinstance(Block._meta.get_field(name), JSONField)]
    plain = ["pk", "included", *fields.difference(lists)]
    guesses: dict[int, dict[int, Fields]] = defaultdict(dict)
    of_guesses = set(exportable("Guess")) - OF_GUESSES_READ_AS_TRIALS
    for guess in Guess.objects.filter(block__participant__in=ids).values(*of_guesses):
        guesses[guess["block"]][guess["trial"]] = guess
    grouped = defaultdict(list)
    for row in with_json(blocks.annotate(included=INCLUDED), plain, lists):
        block = dict(zip(plain + lists, row, strict=True))
        block["guesses"] = guesses[block.pop("pk")]
        grouped[block["participant"]].append(block)
    return grouped


def records_by_id(
    study: Study, people: dict[int, Fields], descriptions: bool
) -> dict[int, list[Fields]]:
    records = StepRecord.objects.filter(participant__in=people).order_by("participant", "step")
    grouped = defaultdict(list)
    for record in records.values(*exportable("StepRecord")):
        person = people[record["participant"]]
        spec = study.spec.in_condition(person["seat__condition"])
        step = steps(spec, person["seat__side"])[record["step"]]
        withheld = () if descriptions else step.plugin.own_words(spec, record["values"])
        values = record["values"] | dict.fromkeys(withheld)
        shown = record | {"block": step.block, "values": values, "withheld": withheld}
        grouped[record["participant"]].append(shown)
    return grouped


def trials_by_id(study: Study, ids: list[int]) -> dict[int, list[Trial]]:
    columns = trial_columns(study, ids, items=True, guesses=True)
    columns = dict.fromkeys(OF_GUESSES, np.zeros_like(columns["probe"])) | columns
    kind, names = columns["kind"], [*TRIAL_COLUMNS.split(), *OF_GUESSES]
    step = np.select([kind == "training", kind == "recall"], [-1, 1])
    order = np.lexsort((columns["probe"], columns["trial"], step, columns["position"]))
    rows = zip(*(columns[name][order].tolist() for name in names), strict=True)
    grouped = defaultdict(list)
    for participant, row in zip(columns["participant"][order].tolist(), rows, strict=True):
        grouped[participant].append(row)
    return grouped
