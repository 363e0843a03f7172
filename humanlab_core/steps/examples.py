"""The examples with no clock, in a sitting by screen reader."""

from humanlab_core.steps.kind import Context, Reading, Scene
from humanlab_core.steps.study import Study


class Examples(Study):
    columns = ()
    on_the_clock = False

    def page(self, scene: Scene, reading: Reading) -> Context:
        # To a program that reads the pages' marks, this is the study step.
        return super().page(scene, reading) | {"step": "study"}


KIND = Examples()
