"""The pause in which the pictures load, and from which the student starts on the examples."""

from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import Slot
from humanlab_core.steps.kind import Context, Kind, Reading, Scene


class Ready(Kind):
    title = "Ready"
    columns = ("ready_seconds",)

    def seconds(self, spec: Spec, slot: Slot | None, n: float) -> float:
        return 5

    def page(self, scene: Scene, reading: Reading) -> Context:
        block = scene.block
        # Sorted, so that the page's source tells no example from a question.
        items = sorted({*block.examples["items"], *block.questions["items"]})
        return {"preload": scene.shown(items) if block.display == "picture" else []}


KIND = Ready()
