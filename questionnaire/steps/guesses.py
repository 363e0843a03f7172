"""The rows of training with feedback. `humanlab_core.steps.train` says what each turn shows."""

from humanlab_core.steps.kind import Form
from humanlab_core.steps.train import GUESS_INPUT, is_feedback, trial_at
from questionnaire.models import Block
from questionnaire.sql.rows import first_row

# Every guess runs both, so they are written out. See `questionnaire.sql.rows`.
SAVE = """
    INSERT INTO questionnaire_guess (block_id, round, trial, item, label, response, seconds, late)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s) RETURNING id
"""
SAVE_DELAY = """
    UPDATE questionnaire_guess SET feedback_delay = %s WHERE block_id = %s AND trial = %s
    RETURNING id
"""


def save(block: Block, turn: int, response: int, seconds: float | None, *, late: bool) -> None:
    trial = trial_at(block.plan, turn)
    shown = trial.round, trial.number, trial.item, trial.label
    first_row(SAVE, block.pk, *shown, response, seconds, late)


def save_delay(block: Block, turn: int, delay: float | None) -> None:
    """How long the feedback of that turn took to come. The next request brings the news."""
    if is_feedback(turn) and delay is not None:
        first_row(SAVE_DELAY, delay, block.pk, turn // 2 + 1)


def response_at(block: Block, turn: int) -> int | None:
    """The guess of the trial that has this turn, if one is stored."""
    return block.guesses.filter(trial=turn // 2 + 1).values_list("response", flat=True).first()


def differs_from_stored(block: Block, typed: Form) -> bool:
    turn, given = typed.get("turn", ""), block.labels_by_name.get(typed.get(GUESS_INPUT, ""))
    if given is None or not turn.isdecimal() or len(turn) > 4:
        return False
    return response_at(block, int(turn)) == -given
