"""The random parts of a draw: its size, and each stability task's sample and probes."""

from collections.abc import Sequence
from random import Random
from typing import NotRequired, TypedDict

from humanlab_core.design.materials import Materials, shuffled_rules
from humanlab_core.design.spec import Spec
from humanlab_core.design.structures import Pools
from humanlab_core.design.training import Rounds, order_of_rounds


class Labelled(TypedDict):
    items: list[str]
    labels: list[int]


class Questions(Labelled):
    studied: NotRequired[list[int]]  # the places of those that are examples, and not probes


class Sample(TypedDict):
    task: str
    examples: Labelled
    probes: Labelled
    questions: NotRequired[Questions]  # if studied examples are asked among the probes
    rounds: NotRequired[Rounds]  # if training is with feedback
    first_name_label: int
    kinds: NotRequired[list[str]]  # those labelled +1, if the figures' features are shuffled


def stream(spec: Spec, *purpose: object) -> Random:
    """A generator for one purpose, so that the order in which students arrive changes nothing."""
    return Random("/".join(map(str, (spec.seed, *purpose))))


def turn_of_draw(spec: Spec, number: int) -> int:
    """How many draws of its own condition come before it. Draws are numbered from 1."""
    return (number - 1) // len(spec.condition_names)


def condition_of_draw(spec: Spec, number: int) -> str:
    """Draws take the conditions in shuffled rounds, so that no class is too small to be even."""
    names = spec.condition_names
    turn, place = divmod(number - 1, len(names))
    return stream(spec, "conditions", turn).sample(names, len(names))[place]


def size_of_draw(spec: Spec, number: int) -> int:
    """The draws of each condition take the sizes in shuffled rounds."""
    round_number, place = divmod(turn_of_draw(spec, number), len(spec.sizes))
    own = [condition_of_draw(spec, number)] if spec.conditions else []
    return stream(spec, "round", round_number, *own).sample(spec.sizes, len(spec.sizes))[place]


def samples_of_draw(spec: Spec, materials: Materials, number: int, n: int) -> list[Sample]:
    """One sample for each stability task, in the order in which both sides meet them."""
    rng = stream(spec, "draw", number)
    order = list(spec.tasks)
    if spec.task_order == "shuffled":
        rng.shuffle(order)
    samples = [sample_of_task(spec, materials, rng, task, n) for task in order]
    sat = spec.in_condition(condition_of_draw(spec, number))
    for sample in samples if sat.gives_feedback else ():
        sample["rounds"] = order_of_rounds(sat, rng, sample["examples"]["labels"])
    return samples


def sample_of_task(spec: Spec, materials: Materials, rng: Random, task: str, n: int) -> Sample:
    domain, rules = materials.domain_of(task), shuffled_rules(spec, task)
    rule = rng.choice(rules) if rules else None
    labels = rule.labels(domain) if rule else materials.labels[task]
    labelled = Labelled(items=list(domain.items), labels=list(labels))
    if task in materials.pools:
        picks = pick_by_role(spec, rng, materials.pools[task], n)
    else:
        picks = pick(spec, rng, len(domain.items), n + spec.probes)
    sample = Sample(
        task=task,
        examples=take(labelled, picks[:n]),
        probes=take(labelled, picks[n:]),
        first_name_label=rng.choice((1, -1)),
    )
    if rule:
        sample["kinds"] = list(rule.kinds)
    if count := min(spec.most_studied_probes(task), n - 1):
        # The last example is the full side's alone.
        asked = picks[n:] + rng.sample(picks[: n - 1], count)
        order = rng.sample(range(len(asked)), len(asked))
        sample["questions"] = Questions(
            **take(labelled, [asked[each] for each in order]),
            studied=[place for place, each in enumerate(order) if each >= spec.probes],
        )
    return sample


def questions_of(sample: Sample) -> Questions:
    probes = sample["probes"]
    return sample.get("questions") or Questions(items=probes["items"], labels=probes["labels"])


def probe_places(questions: Questions) -> list[int]:
    """Only these count in stability, error and scores."""
    studied = questions.get("studied", ())
    return [place for place in range(len(questions["items"])) if place not in studied]


def kinds_by_task(samples: Sequence[Sample]) -> dict[str, list[str]]:
    return {sample["task"]: sample["kinds"] for sample in samples if "kinds" in sample}


def pick_by_role(spec: Spec, rng: Random, pools: Pools, n: int) -> list[int]:
    """The places of n examples, and then of the probes."""
    examples = [pools.examples[place] for place in pick(spec, rng, len(pools.examples), n)]
    left = [place for place in pools.probes if spec.sampling == "iid" or place not in examples]
    return examples + [left[place] for place in pick(spec, rng, len(left), spec.probes)]


def pick(spec: Spec, rng: Random, domain_size: int, count: int) -> list[int]:
    if spec.sampling == "distinct":
        return rng.sample(range(domain_size), count)
    return rng.choices(range(domain_size), k=count)


def take(source: Labelled, places: Sequence[int]) -> Labelled:
    return Labelled(
        items=[source["items"][place] for place in places],
        labels=[source["labels"][place] for place in places],
    )
