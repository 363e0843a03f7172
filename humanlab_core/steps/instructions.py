"""How the study works, read once after consent."""

from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import Slot, in_a_block, slots
from humanlab_core.steps.kind import Context, Kind, Reading, Scene

WORDS_A_SECOND = 3


class Instructions(Kind):
    title = "Instructions"
    columns = ("instructions_seconds",)

    def seconds(self, spec: Spec, slot: Slot | None, n: float) -> float:
        return 40 + len(spec.instructions.split()) / WORDS_A_SECOND

    def page(self, scene: Scene, reading: Reading) -> Context:
        spec = scene.spec
        described = ["describe" in in_a_block(spec, slot) for slot in slots(spec, "full")]
        return {"ever_describes": any(described), "always_describes": all(described)}


KIND = Instructions()
