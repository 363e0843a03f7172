"""The lucky student, for the dashboard."""

from typing import Any

from humanlab_core.theory.luck import lucky_student
from humanlab_core.trials.table import Trials


def luck_context(trials: Trials) -> dict[str, Any]:
    luck = lucky_student(trials)
    if luck:
        return {"luck": luck, "percent": 100 * luck.chance}
    blocks = trials.blocks
    return {"probes_have_no_labels": (blocks.included & (blocks.kind == "stability")).any()}
