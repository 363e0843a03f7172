"""The rule that a description is judged against, in the words that its writer is told."""

from humanlab_core.design.draws import kinds_by_task
from humanlab_core.design.rule_wording import ENGLISH
from humanlab_core.stimuli.domains import LabelColumn
from questionnaire.models import Block, Study
from questionnaire.studies.stored_materials import materials_of


def true_rule(study: Study, block: Block) -> str:
    task, materials = study.spec.used_tasks[block.task], materials_of(study)
    kinds = kinds_by_task(block.participant.seat.draw.samples) if task.shj_type else {}
    sides = ENGLISH.sides(materials, task.name, kinds.get(task.name))
    if sides is None:
        return "There was none: a coin put each example in its group."
    one, other = sides
    if isinstance(task.rule, LabelColumn):  # A coder needs the labels, even those of one letter.
        labels = task.rule.values(materials.domain_of(task.name))
        one, other = (f"the pictures labelled “{label}”" for label in labels)
    return f"Group {block.positive_name}: {one}. Group {block.negative_name}: {other}."
