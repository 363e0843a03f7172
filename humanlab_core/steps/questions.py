"""The closing questions. Each may be skipped, and a skipped one is not stored."""

from humanlab_core.design.closing_questions import LARGEST_NUMBER, READY_MADE, ClosingQuestion
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import Slot
from humanlab_core.numbers import AmbiguousNumber, parse_number
from humanlab_core.steps.describe import as_stored
from humanlab_core.steps.kind import Context, Form, Kind, Reading, Scene, SimulatedStudent, numbered

SECONDS = {"number": 6, "choice": 6, "text": 15}
MAX_ANSWER_LENGTH = 1000


class Refused(Exception):
    """Its argument names the fault, which the page words."""


def input_name(question: ClosingQuestion) -> str:
    return f"answer_{question.name}"


def answer_to(question: ClosingQuestion, typed: str) -> str | float | None:
    if not (text := as_stored(typed)):
        return None
    if len(text) > MAX_ANSWER_LENGTH:
        raise Refused("long")
    if question.kind == "choice":
        return numbered("", question.choices).get(text)
    return number_in_range(question, text) if question.kind == "number" else text


def number_in_range(question: ClosingQuestion, text: str) -> float:
    try:
        number = parse_number(text)
    except AmbiguousNumber:
        raise Refused("ambiguous") from None
    except ValueError:
        raise Refused("number") from None
    if not abs(number) <= LARGEST_NUMBER:
        raise Refused("number")
    if question.low is not None and number < question.low:
        raise Refused("range")
    if question.high is not None and number > question.high:
        raise Refused("range")
    return int(number) if number == int(number) else number


def fault_in(question: ClosingQuestion, typed: str) -> str:
    try:
        answer_to(question, typed)
    except Refused as refusal:
        return str(refusal)
    return ""


class Questions(Kind):
    title = "Closing questions"
    columns = ("closing_answers",)

    def seconds(self, spec: Spec, slot: Slot | None, n: float) -> float:
        return sum(SECONDS[question.kind] for question in spec.closing_questions)

    def page(self, scene: Scene, reading: Reading) -> Context:
        rows = []
        for question in scene.spec.closing_questions:
            typed = reading.typed.get(input_name(question), "")
            rows.append(
                {
                    "name": input_name(question),
                    "question": question,
                    "ready_made": question in READY_MADE,
                    "choices": numbered("", question.choices).items(),
                    "typed": typed,
                    "fault": fault_in(question, typed),
                    # A phone's decimal keypad may have no minus key.
                    "keypad": question.low is not None and question.low >= 0,
                }
            )
        return {"rows": rows, "limit": MAX_ANSWER_LENGTH}

    def read(self, scene: Scene, typed: Form) -> Reading:
        answers, errors = {}, []
        for question in scene.spec.closing_questions:
            try:
                answers[question.name] = answer_to(question, typed.get(input_name(question), ""))
            except Refused:
                errors.append(input_name(question))
        given = {name: answer for name, answer in answers.items() if answer is not None}
        return Reading(typed, {"closing_answers": given}, errors)

    def simulate(self, scene: Scene, student: SimulatedStudent) -> Form:
        return {input_name(each): made_up(each, student) for each in scene.spec.closing_questions}


def made_up(question: ClosingQuestion, student: SimulatedStudent) -> str:
    if question.kind == "text":
        return "simulated"
    if question.kind == "choice":
        return str(student.rng.integers(len(question.choices)))
    number = float(student.rng.integers(18, 30))
    for bound, keep_inside in ((question.low, max), (question.high, min)):
        number = number if bound is None else keep_inside(number, bound)
    return f"{number:.17e}"


KIND = Questions()
