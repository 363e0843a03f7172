"""The draws on which students have answered, for the Guarantees page."""

from django.db.models import Exists, OuterRef

from humanlab_core.design.draws import Sample
from humanlab_core.design.materials import Materials
from questionnaire.models import Block, Draw, Study

# Enough to average a learner's error well, and few enough to list, however large the study.
DRAWS_A_SIZE = 30


def seen_draws(study: Study) -> dict[int, list[Draw]]:
    """For each n, in order, its first draws that have an answer."""
    answers = Block.objects.filter(participant__seat__draw=OuterRef("pk"), responses__isnull=False)
    answers = answers.filter(participant__screen_reader=False)
    answered = Draw.objects.filter(Exists(answers), study=study).order_by("number")
    found = {n: list(answered.filter(n=n)[:DRAWS_A_SIZE]) for n in sorted(study.spec.sizes)}
    return {n: draws for n, draws in found.items() if draws}


def truth_in(materials: Materials, sample: Sample) -> tuple[int, ...]:
    rule = materials.rule_in_draw(sample["task"], sample.get("kinds"))
    assert rule
    return rule.labels(materials.domain_of(sample["task"]))


def sample_of(draw: Draw, task: str) -> Sample:
    samples: list[Sample] = draw.samples
    return next(sample for sample in samples if sample["task"] == task)
