"""Comparing what the students saw acknowledged with what the database holds."""

import json
from collections import Counter
from typing import Any

from benchmarks.drills.rig import Rig
from benchmarks.student import Answer

Row = dict[str, Any]
KINDS = ("ready", "study", "train", "filler", "classify", "recall", "describe")
# One statement, so one moment, even while the class goes on.
EVERYTHING = """
    SELECT p.token, p.seat_id, p.step, p.instructions_seconds, s.vacant, b.*
    FROM questionnaire_participant p
    JOIN questionnaire_seat s ON s.id = p.seat_id
    LEFT JOIN questionnaire_block b ON b.participant_id = p.id
"""
GUESSES = """
    SELECT p.token, b.position, g.trial,
        CASE g.response WHEN 1 THEN b.positive_name ELSE b.negative_name END AS name
    FROM questionnaire_guess g
    JOIN questionnaire_block b ON b.id = g.block_id
    JOIN questionnaire_participant p ON p.id = b.participant_id
"""
DRAWS = """
    SELECT DISTINCT d.id, d.n, s.condition
    FROM questionnaire_draw d JOIN questionnaire_seat s ON s.draw_id = d.id
"""


def faults_in(rig: Rig, answers: list[Answer]) -> list[str]:
    rows = rig.rows(EVERYTHING)
    students = {f"/s/{row['token']}": row for row in rows}
    blocks = {(f"/s/{row['token']}", row["position"]): row for row in rows}
    guesses = {
        (f"/s/{row['token']}", row["position"] + 1, row["trial"]): row for row in rig.rows(GUESSES)
    }
    faults = []
    for answer in answers:
        if answer.kind == "train":
            row = guesses.get((answer.address, answer.part, int(answer.form["turn"]) // 2 + 1))
        elif answer.part:
            row = blocks.get((answer.address, answer.part - 1))
        else:
            row = students.get(answer.address)
        if not is_stored(answer, row):
            faults.append(f"an acknowledged `{answer.kind}` is lost or changed")
    asked = Counter((*answer[:3], answer.form.get("turn")) for answer in answers)
    faults += [f"`{kind}` was asked again" for (_, kind, *_), times in asked.items() if times > 1]

    seats = Counter(row["seat_id"] for row in students.values())
    faults += ["a seat was given twice" for count in seats.values() if count > 1]
    faults += ["a taken seat is on offer" for row in students.values() if row["vacant"]]

    timed: Counter[str] = Counter()
    for row in rows:
        timed[row["token"]] += sum(row[f"{kind}_seconds"] is not None for kind in KINDS)
    for row in students.values():
        if timed[row["token"]] + (row["instructions_seconds"] is not None) != row["step"]:
            faults.append("a step is half written")
    return faults + faults_in_draws(rig.rows(DRAWS))


def faults_in_draws(draws: list[Row]) -> list[str]:
    if len({draw["id"] for draw in draws}) < len(draws):
        return ["a draw mixes conditions"]
    cells = Counter((draw["n"], draw["condition"]) for draw in draws).values()
    return ["the cells are uneven"] if max(cells) - min(cells) > 1 else []


def is_stored(answer: Answer, row: Row | None) -> bool:
    if row is None or answer.kind == "consent":
        return row is not None
    if answer.kind == "train":
        return bool(row["name"] == answer.form["choice0"])
    if answer.kind == "feedback":  # the script sends only a block's last
        return row["train_seconds"] is not None
    if row[f"{answer.kind}_seconds"] is None:
        return False
    form = answer.form
    if answer.kind == "filler":
        return as_list(row["sum_answers"]) == [int(form[name]) for name in form if "sum" in name]
    if answer.kind == "classify":
        names = {1: row["positive_name"], -1: row["negative_name"]}
        chosen = [form[name] for name in form if "choice" in name]
        return [names[label] for label in as_list(row["responses"])] == chosen
    if answer.kind == "describe":
        stored = row["description"], str(row["confidence"])
        return stored == (form["description"], form["confidence"])
    return True


def as_list(value: Any) -> list[int]:
    """SQLite gives JSON as text."""
    return list(json.loads(value) if isinstance(value, str) else value or [])
