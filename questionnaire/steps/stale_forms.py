"""A form for a page that is already answered, as from a second device that was left open."""

from humanlab_core.steps.kind import Form, Scene
from questionnaire.steps import guesses
from questionnaire.steps.progress import Position


def differs_from_stored(position: Position, typed: Form) -> bool:
    """The first answer stands, so a student who sent another must be told. A repeat is the same."""
    participant = position.participant
    reached = {str(index): index for index in range(participant.step + 1)}
    index = reached.get(typed.get("step", ""))
    if index is None:
        return False
    step = position.timeline[index]
    block = None if step.block is None else participant.blocks.get(position=step.block)
    if block and step.kind == "train":
        return guesses.differs_from_stored(block, typed)
    answer = step.plugin.read(Scene(position.spec, block.plan if block else None), typed).answer
    stored = {name: getattr(block or participant, name) for name in step.plugin.columns}
    for record in participant.step_records.filter(step=index):
        stored |= record.values
    return any(stored.get(name) != answer[name] for name in answer if not name.endswith("_seconds"))
