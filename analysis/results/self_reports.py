"""What students said of their own learning: their confidence, and the rules that they described."""

from collections import Counter, defaultdict

import pandas as pd

from analysis.queries import answers_of, blocks_of, included_blocks
from analysis.results.changes import remembered
from humanlab_core.stats.averages import Average, averages
from humanlab_core.trials.columns import SCORED
from questionnaire.models import Block, Study


def rule_found(study: Study) -> dict[str, dict[int, Average]]:
    """By task and n: the share of coded descriptions that give the true rule, over draws."""
    by_task = defaultdict(list)
    coded = included_blocks(study).exclude(code="").filter(kind="stability")
    for task, code, n, draw in coded.values_list(
        "task", "code", "participant__seat__draw__n", "participant__seat__draw"
    ):
        by_task[task].append((code == Block.Code.TRUE_RULE, n, draw))
    return {
        task: averages(found, by=sizes, over=draws)
        for task, rows in by_task.items()
        for found, sizes, draws in [zip(*rows, strict=True)]
    }


def code_counts(study: Study) -> Counter[tuple[str, str]]:
    """By task and code."""
    return Counter(included_blocks(study).exclude(code="").values_list("task", "code"))


@remembered()
def accuracy_by_confidence(study: Study) -> dict[str, dict[int, Average]]:
    """By task and confidence: the share of answers right, over draws."""
    answers = answers_of(study)
    stated = dict(blocks_of(study).exclude(confidence=None).values_list("pk", "confidence"))
    right, marked = answers.scores()
    blocks = pd.DataFrame(answers.blocks).assign(right=right, marked=marked)
    blocks = blocks[blocks.included & blocks.kind.isin(SCORED) & (blocks.marked > 0)]
    by_draw = blocks.assign(confidence=blocks.block.map(stated)).groupby(
        ["task", "confidence", "draw"], as_index=False
    )
    draws = by_draw[["right", "marked"]].sum()
    return {
        task: averages(own.right / own.marked, by=own.confidence, over=own.draw)
        for task in study.spec.used_tasks
        if len(own := draws[draws.task == task])
    }
