"""A form for a step that is already answered, as from a second device that was left open."""

from humanlab_core.steps.kind import Form, Scene
from questionnaire.steps.progress import Position


def differs_from_stored(position: Position, typed: Form) -> bool:
    """The first answer stands, so a student who sent another must be told. A repeat is the same."""
    participant = position.participant
    earlier = {str(index): index for index in range(participant.step)}
    index = earlier.get(typed.get("step", ""))
    if index is None:
        return False
    step = position.timeline[index]
    block = None if step.block is None else participant.blocks.get(position=step.block)
    answer = step.plugin.read(Scene(position.spec, block.plan if block else None), typed).answer
    stored = {name: getattr(block or participant, name) for name in step.plugin.columns}
    for record in participant.step_records.filter(step=index):
        stored |= record.values
    return any(stored.get(name) != answer[name] for name in answer if not name.endswith("_seconds"))
