"""What `templates/student/_results.jinja` and its lead are given."""

from analysis.own_result.learning import own_curves
from analysis.own_result.tasks import new_and_studied, results_of
from analysis.results.drawn_curves import draw
from humanlab_core.steps.kind import Context
from questionnaire.models import Participant


def result_context(student: Participant) -> Context:
    """In the active language. There are curves only after training with feedback."""
    tasks = results_of(student)
    lines = own_curves(
        [guess for task in tasks if task.rule for guess in task.guesses],
        [guess for task in tasks if not task.rule for guess in task.guesses],
    )
    return {"results": tasks, "overall": new_and_studied(tasks), "curves": lines and draw(lines)}
