"""The examples in their two groups, for as long as the clock runs."""

from humanlab_core.design.blocks import BlockPlan
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import Slot
from humanlab_core.steps.kind import Context, Kind, Reading, Scene, as_shown


class Study(Kind):
    title = "Examples"
    columns: tuple[str, ...] = ("study_seconds",)
    shows_examples = True
    on_the_clock = True

    def seconds(self, spec: Spec, slot: Slot | None, n: float) -> float:
        return spec.study_seconds

    def page(self, scene: Scene, reading: Reading) -> Context:
        return {"groups": grouped_examples(scene.block, scene.picture_folder)}


def grouped_examples(block: BlockPlan, picture_folder: str) -> list[tuple[str, list[str]]]:
    """Each group's name, with its examples as a page names them."""
    items = as_shown(block.display, block.examples["items"], picture_folder)
    labelled = list(zip(items, block.examples["labels"], strict=True))
    return [
        (name, [item for item, its_label in labelled if its_label == label])
        for name, label in block.labels_by_name.items()
    ]


KIND = Study()
