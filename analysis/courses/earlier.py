"""The earlier classes of a course, pooled, to stand behind the new one on its dashboard."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from analysis.compare.origins import origin_of, trials_to_pool
from humanlab_core.errors import InputError
from humanlab_core.reporting.summary import Summary, summarise
from humanlab_core.trials.combining import combine
from humanlab_core.trials.table import Trials
from questionnaire.models import Study


@dataclass(frozen=True)
class Earlier:
    """There is a `summary`, or else the `refusal` says why not."""

    summary: Summary | None = None
    students: int = 0
    differences: Sequence[str] = ()
    refusal: str = ""


def pool_earlier(study: Study, own: Trials, classes: Sequence[Study]) -> Earlier:
    """Only the tasks and sizes of this study's design count, since small n and large n differ."""
    tables = [replace(own, origin=origin_of(study)), *map(trials_to_pool, classes)]
    try:
        every = combine(tables)  # with this class too, so that a changed rule is refused
    except InputError as error:
        return Earlier(refusal=str(error))
    spec, frame = study.spec, every.frame
    in_design = frame.task.isin(spec.used_tasks) & frame.n.isin(spec.sizes)
    kept = every.take(in_design & (frame.index >= len(own)))
    if not kept.students:
        return Earlier(refusal="The earlier classes have no answers to these tasks at these sizes.")
    return Earlier(summarise(kept), kept.students, every.differences)
