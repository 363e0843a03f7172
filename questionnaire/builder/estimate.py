"""What the builder says of a design while it is being typed.

The planner is imported on first use, to keep scipy off the server's start-up.
"""

from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import slots
from humanlab_core.phrases import counted, listed
from humanlab_core.steps.sequence import stated_minutes
from questionnaire.builder.proposing import Asked
from questionnaire.studies.texts import default_consent, default_debrief


def estimate(spec: Spec, asked: Asked | None = None) -> dict[str, object]:
    from humanlab_core.planner.questions import answers_in_words, not_to_expect, what_it_can_tell

    name, shortfall, minutes = "Your design", "", stated_minutes(spec)
    if asked and asked.is_met_by(spec):
        name, shortfall = "Proposed design", asked.proposal.shortfall
    elif asked and minutes > asked.minutes:
        shortfall = f"This takes up to {minutes} min, and you have {asked.minutes}."
    answers = answers_in_words(spec, spec.expected_students)
    return {
        "name": name,
        "shortfall": shortfall,
        "answers": answers,
        "limits": (not_to_expect if answers else what_it_can_tell)(spec, spec.expected_students),
        "parts": parts_of(spec),
        "minutes": minutes,
        "consent": default_consent(spec),
        "debrief": default_debrief(spec),
    }


def parts_of(spec: Spec) -> str:
    parts = []
    if spec.tasks:
        asked = spec.probes + min(spec.studied_probes, max(spec.sizes) - 1) * spec.asks_studied
        rules, questions = counted(len(spec.tasks), "rule"), counted(asked, "question")
        parts.append(f"{rules} with {questions}{' each' if spec.tasks[1:] else ''}")
    if blocks := sum(slot.kind == "rademacher" for slot in slots(spec, "full")):
        parts.append(f"{counted(blocks, 'set')} of random labels")
    conditions = f"; {len(spec.conditions)} conditions" if spec.conditions else ""
    sizes = listed(sorted(spec.sizes), "or")
    return f"{listed(parts)}; {sizes} examples, {training_of(spec)}{conditions}."


def training_of(spec: Spec) -> str:
    sittings, ways = spec.by_condition.values(), []
    if seconds := sorted({sat.study_seconds for sat in sittings if not sat.gives_feedback}):
        ways.append(f"studied for {listed(seconds, 'or')} s")
    if rounds := sorted({sat.rounds for sat in sittings if sat.gives_feedback}):
        how_many = listed([*rounds[:-1], counted(rounds[-1], "round")], "or")
        ways.append(f"learned with feedback in {how_many}")
    return " or ".join(ways)
