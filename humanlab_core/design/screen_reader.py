"""A study as it is sat by screen reader: words or numbers, and no clock."""

from collections.abc import Sequence
from dataclasses import replace

from humanlab_core.design.materials import Materials, builtin_domain
from humanlab_core.design.spec import Spec

SPOKEN_DOMAINS = ("words", "numbers")
BUILTIN_RULES = ["SWS", "SNS"]
BUILTIN_RANDOM_LABELS = ["RW"]
COMFORTABLE_SIZE = 10  # a list is slower to hear than to see
NO_CLOCK = 0  # as `study_seconds`, which no study file can set


def for_screen_reader(spec: Spec) -> Spec:
    """None of it is measured, so it has no conditions, checks or closing questions.

    >>> from humanlab import study_design
    >>> for_screen_reader(study_design(preset="class")).tasks
    ['SWD', 'SWS']
    """

    def spoken(tasks: Sequence[str]) -> list[str]:
        return [task for task in tasks if spec.known_tasks[task].domain in SPOKEN_DOMAINS]

    tasks, rademacher, rules = spoken(spec.tasks), spoken(spec.rademacher), spec.rules
    if not tasks and not rademacher:
        tasks = BUILTIN_RULES[: len(spec.tasks)]
        rademacher = BUILTIN_RANDOM_LABELS[: len(spec.rademacher)]
        rules = []  # one of them may have taken a built-in task's name
    return replace(
        spec,
        preset="paper",  # under "pilot" she would sit each task twice
        tasks=tasks,
        rademacher=rademacher,
        rules=rules,
        sizes=[min(spec.sizes, key=lambda n: abs(n - COMFORTABLE_SIZE))],
        study_seconds=NO_CLOCK,
        question_display="together",
        min_filler_accuracy=0,
        conditions=[],
        checks=[],
        questions=[],
        ask_age=False,
        ask_gender=False,
        ask_first_language=False,
        ask_done_before=False,
    )


def is_for_screen_reader(spec: Spec) -> bool:
    return spec.study_seconds == NO_CLOCK


def spoken_materials(spec: Spec, of_study: Materials) -> Materials:
    """For a `spec` from `for_screen_reader`: the study's own domains, or else the built-in ones."""
    own, names = of_study.used_domains, {task.domain for task in spec.used_tasks.values()}
    domains = {name: own.get(name) or builtin_domain(name, spec.language) for name in names}
    return Materials(spec.used_tasks, domains)
