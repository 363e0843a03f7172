"""The last page: thanks, the debrief, and the way to withdraw."""

from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import Slot
from humanlab_core.steps.kind import Kind


class Done(Kind):
    title = "Debrief"

    def seconds(self, spec: Spec, slot: Slot | None, n: float) -> float:
        return 40


KIND = Done()
