"""How one simulated student behaves, whether they sit a study directly or through its pages."""

from collections.abc import Sequence

import numpy as np

from humanlab_core.design.blocks import BlockPlan
from humanlab_core.design.draws import Labelled
from humanlab_core.design.materials import Materials
from humanlab_core.learners.batch import Batch, random_traits
from humanlab_core.learners.builtin import Learner, classify, guesser, noisy, oracle
from humanlab_core.learners.forgetful import forgetful

SLOWEST = 1.5  # times the assumed pace


class Student:
    """Everything follows from the seed and the student's number."""

    def __init__(
        self, learner: Learner, materials: Materials, seed: int, number: int, dropout: float
    ) -> None:
        self.learner, self.materials = learner, materials
        # Pace has a stream of its own, so answers are the same whether or not time is simulated.
        self.rng, self.pace = (np.random.default_rng([seed, number, k]) for k in range(2))
        self.traits = random_traits(1, self.rng)
        self.attentive = learner not in (noisy, forgetful) or bool(self.traits["attentive"][0])
        self.drops_out = self.rng.random() < dropout
        self.patience = self.rng.random()  # the share of the steps that a dropout takes
        self.sum_accuracy = self.rng.uniform(*(0.85, 1) if self.attentive else (0.3, 0.8))
        self.tempo = self.pace.uniform(*(0.7, 1.2) if self.attentive else (0.3, 0.8))

    def steps_taken(self, steps_to_finish: int) -> int:
        return int(self.patience * steps_to_finish) if self.drops_out else steps_to_finish

    def add(self, terms: Sequence[int]) -> int:
        if self.rng.random() < self.sum_accuracy:
            return sum(terms)
        return sum(terms) + int(self.rng.choice([1, 2, 10]))

    def sort(self, block: BlockPlan, questions: Labelled) -> list[str]:
        """A group's name for each question. Only the oracle looks at the questions' labels."""
        domain = self.materials.domain_of(block.task)
        # Nobody is told which group is +1, so the learner takes the first name for it.
        (first, sign), (second, _) = block.labels_by_name.items()
        studied = zip(block.examples["items"], block.examples["labels"], strict=True)
        examples = sorted((domain.index[item], sign * label) for item, label in studied)
        batch = Batch(
            domain=domain,
            examples=np.array([[item for item, _ in examples]]),
            labels=np.array([[label for _, label in examples]]),
            questions=np.array([[domain.index[item] for item in questions["items"]]]),
            truth=sign * np.array([questions["labels"]], int),
            traits=self.traits,
        )
        if examples:
            answers = classify(self.learner, batch, self.rng)[0]
        else:  # before the first feedback
            answers = (oracle if self.learner is oracle else guesser)(batch, self.rng)[0]
        return [first if answer == 1 else second for answer in answers]

    def confidence(self) -> int:
        """Higher in those who try, and in those who see more sharply."""
        sharpness = 4.5 - 18 * float(self.traits["spread"][0]) if self.attentive else 1.8
        return min(5, max(1, round(self.rng.normal(sharpness, 0.8))))

    def description(self) -> str:
        habit = self.learner.__doc__ if self.attentive else "Pays no attention, and guesses."
        name = self.learner.__name__
        if self.learner is forgetful and not self.attentive:
            name += ", made up"
        return f"Simulated student ({name}). {habit}"

    def seconds(self, assumed: float) -> float:
        return assumed * self.tempo * self.pace.uniform(0.75, 1.25)

    def seconds_away(self, seconds: float) -> float:
        """How long the tab is hidden during a step of this length: never enough to spoil it."""
        if self.pace.random() > (0.04 if self.attentive else 0.6):
            return 0
        return round(seconds * self.pace.uniform(0.05, 0.2 if self.attentive else 0.45), 3)
