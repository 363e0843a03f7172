"""One student's rows in each table, with the cells in the codebook's order."""

import json
from collections.abc import Iterator

from analysis.export.codebook import Row
from analysis.export.students import Fields, Student
from analysis.results.student_totals import seconds_a_sum, share_right, total
from humanlab_core.steps.page_times import Times

RUNNING_TOTALS = ("study_lost_seconds", "study_seen_seconds")
STEPS = ("ready", "study", "filler", "classify", "recall", "describe")


def examples_were_shown(block: Fields) -> bool:
    """A block's row exists from its `ready` step on, and a clock can run out unseen."""
    if block.get("guesses"):
        return True
    lost, studied = block["study_lost_seconds"], block["study_seconds"]
    if lost is None:  # not sent yet, or no script measured it
        return studied is not None or block["responses"] is not None
    return not (block["spoilt"] and studied is not None and lost >= studied)


def durations(block: Fields) -> Fields:
    """Until the study step ends, its parts hold running totals, which are no measurement."""
    running = block["study_seconds"] is None and not block["spoilt"]
    return block | dict.fromkeys(RUNNING_TOTALS) if running else block


def answer_seconds(block: Fields, kind: str, probe: int) -> float | None:
    field = "recall_response_seconds" if kind == "recall" else "response_seconds"
    times: Times | None = block[field]
    return times[probe - 1] if times else None


def trials(student: Student) -> Iterator[Row]:
    blocks = {block["position"]: block for block in student.blocks}
    condition = student.fields["seat__condition"] or None
    for answer in student.trials:
        kind, task, n, side, probe, label, response, included, spoilt, block, item = answer[:-3]
        late, round, trial = answer[-3:]
        if trial:
            guess = blocks[block]["guesses"][trial]
            seconds, delay = guess["seconds"], guess["feedback_delay"]
        else:
            seconds = answer_seconds(blocks[block], kind, probe)
            round = trial = delay = None
        correct = response == label if label else None  # a probe may have no right answer
        yield (
            kind, task, n, student.draw, side, student.participant, probe, label or None, response,
            included, student.seat, student.attempt, spoilt, student.simulated, student.provisional,
            block + 1, item, student.both_sides, seconds, late, correct, condition, round, trial,
            delay,
        )  # fmt: skip


def examples(student: Student) -> Iterator[Row]:
    participant, simulated = student.participant, student.simulated
    for block in filter(examples_were_shown, student.blocks):
        number, task = block["position"] + 1, block["task"]
        shown = zip(block["examples"]["items"], block["examples"]["labels"], strict=True)
        # In training they come singly, and a student may stop before the last.
        unseen = block["rounds"][0][len(block["guesses"]) :] if block["rounds"] else ()
        for place, (item, label) in enumerate(shown):
            if place not in unseen:
                yield participant, number, task, place + 1, item, label, simulated


def filler(student: Student) -> Iterator[Row]:
    participant, simulated = student.participant, student.simulated
    for block in student.blocks:
        if block["sum_answers"] is None:
            continue
        number = block["position"] + 1
        answered = zip(block["sums"], block["sum_answers"], strict=True)
        for place, ((left, right), answer) in enumerate(answered, start=1):
            sign, correct = "add" if right >= 0 else "subtract", answer == left + right
            yield participant, number, place, left, sign, abs(right), answer, correct, simulated


def blocks(student: Student) -> Iterator[Row]:
    for block in student.blocks:
        seconds = durations(block)
        n = len(block["examples"]["items"]) if block["kind"] == "rademacher" else student.n
        yield (
            *(student.participant, block["position"] + 1, block["kind"], block["task"], n),
            *(student.draw, block["side"], block["positive_name"], block["negative_name"]),
            *(examples_were_shown(block), block["included"], block["spoilt"]),
            *(block["confidence"], block["code"] or None),
            *(
                seconds[f"{part}_seconds"]
                for part in (*STEPS, "hidden", "study_hidden", "study_lost")
            ),
            *(student.simulated, seconds["study_seen_seconds"]),
            *(block["late"], block["description_late"]),
            " ".join(student.kinds.get(block["task"], ())) or None,
            block["train_seconds"],
        )


def participants(student: Student) -> Iterator[Row]:
    fields = student.fields
    sums = sum(len(block["sum_answers"] or ()) for block in student.blocks)
    on_steps = [block[f"{step}_seconds"] for block in student.blocks for step in (*STEPS, "train")]
    on_steps += [record["values"].get(f"{record['kind']}_seconds") for record in student.records]
    yield (
        *(student.participant, student.draw, student.seat, student.side, student.n),
        *(student.attempt is not None, student.attempt, not fields["excluded"], fields["step"]),
        sums,
        share_right(student.blocks),
        seconds_a_sum(student.blocks),
        fields["instructions_seconds"],
        total([fields["instructions_seconds"], *on_steps]),
        total([block["hidden_seconds"] for block in student.blocks]),
        student.simulated,
        (fields["exclusion_reason"] or "sums") if fields["excluded"] else None,
        fields["late"],
        fields["seat__condition"] or None,
        fields["wrong_tries"] + any(of["kind"] == "check" for of in student.records) or None,
    )


def questions(student: Student) -> Iterator[Row]:
    for name, answer in sorted((student.fields["closing_answers"] or {}).items()):
        number_or_text = (None, answer) if isinstance(answer, str) else (answer, None)
        yield student.participant, name, *number_or_text, student.simulated


def steps(student: Student) -> Iterator[Row]:
    for record in student.records:
        block = None if record["block"] is None else record["block"] + 1
        where = (student.participant, record["step"] + 1, record["kind"], block)
        for name, value in sorted(record["values"].items()):
            content = (
                value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)
            )
            yield *where, name, content, name in record["withheld"], student.simulated


def descriptions(student: Student) -> Iterator[Row]:
    for block in student.blocks:
        if block["description"]:
            cleared = block["cleared_description"] is not None
            text = block["cleared_description"] if cleared else block["description"]
            where = (student.participant, block["position"] + 1, block["task"])
            yield *where, block["code"] or None, cleared, text or None, student.simulated
