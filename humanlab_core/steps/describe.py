"""The rule in the student's own words, and their confidence."""

from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import Slot
from humanlab_core.steps.kind import Context, Form, Kind, Reading, Scene, SimulatedStudent

SECONDS_TO_DESCRIBE = 40
MAX_DESCRIPTION_LENGTH = 2000
CONFIDENCE_LEVELS = ("1", "2", "3", "4", "5")


def as_stored(text: str) -> str:
    """PostgreSQL cannot store a null character."""
    return text.replace("\0", "").replace("\r\n", "\n").strip()


class Describe(Kind):
    title = "Describe"
    columns = ("description", "confidence", "describe_seconds")

    def seconds(self, spec: Spec, slot: Slot | None, n: float) -> float:
        return SECONDS_TO_DESCRIBE

    def page(self, scene: Scene, reading: Reading) -> Context:
        return {"levels": CONFIDENCE_LEVELS, "limit": MAX_DESCRIPTION_LENGTH}

    def read(self, scene: Scene, typed: Form) -> Reading:
        text = as_stored(typed.get("description", ""))
        reading = Reading(typed, {"description": text})
        if len(text) > MAX_DESCRIPTION_LENGTH:
            reading.errors.append("description")
        if typed.get("confidence") in CONFIDENCE_LEVELS:
            reading.answer["confidence"] = int(typed["confidence"])
        else:
            reading.errors.append("confidence")
        return reading

    def simulate(self, scene: Scene, student: SimulatedStudent) -> Form:
        return {"description": student.description(), "confidence": str(student.confidence())}


KIND = Describe()
