"""What a comparison of models says, in words."""

from collections import defaultdict
from collections.abc import Mapping

from humanlab_core.models.comparison import LEAST_LEAD, ModelComparison
from humanlab_core.phrases import listed
from humanlab_core.stats.effects import FEWEST_UNITS

ACCOUNTS = {
    "guess": "guessing",
    "majority": "the commoner label",
    "rule": "a rule",
    "prototype": "a prototype",
    "exemplar": "exemplars",
}


def verdict(comparison: ModelComparison, rules: Mapping[str, str]) -> list[str]:
    """A sentence on all the rules together, and then on each. `rules` has their titles."""
    answered = [task for task in rules if comparison.of_task(task)]
    if not answered:
        return ["There are no answers on a rule, so no account of learning can be named."]
    total = comparison.of_task(None)
    if total["guess"].low is None:
        return [f"This class cannot tell the models apart: that needs {FEWEST_UNITS} draws."]
    scope = "Over all the rules" if answered[1:] else f"For {rules[answered[0]]}"
    if best := comparison.best(None):
        sentences = [f"{scope}, the best account of this class is {_account(best)}."]
    elif total["guess"].low <= 0:
        sentences = [f"{scope}, this class cannot tell any model from guessing."]
    else:
        close = [row for row in total.values() if row.behind < LEAST_LEAD or (row.low or 0) <= 0]
        accounts = listed(_account(row.model) for row in close)
        sentences = [f"{scope}, this class cannot tell between {accounts}."]
    by_best = defaultdict(list)
    for task in answered if answered[1:] else ():
        by_best[comparison.best(task)].append(rules[task])
    unclear = by_best.pop(None, [])
    for name, titles in by_best.items():
        sentences.append(f"For {listed(titles)}, the best is {_account(str(name))}.")
    if unclear:
        which = listed(unclear, "or") if by_best else "any one rule"
        sentences.append(f"It cannot tell for {which}.")
    return sentences


def _account(model: str) -> str:
    return ACCOUNTS.get(model, f"“{model}”")
