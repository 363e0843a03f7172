"""The study specification. Each setting is declared here, once, for files, forms and exports."""

import secrets
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Self

from humanlab_core.design.closing_questions import (
    MAX_QUESTIONS,
    QUESTION,
    READY_MADE,
    ClosingQuestion,
)
from humanlab_core.design.conditions import (
    CONDITION,
    DISPLAY,
    EXAMPLE_ORDER,
    INSTRUCTIONS,
    MAX_CONDITIONS,
    ROUNDS,
    STUDY_SECONDS,
    SUMS,
    TRAINING,
    WITHOUT_FEEDBACK,
    changes_of,
    in_words,
)
from humanlab_core.design.instruction_checks import CHECK, MAX_CHECKS
from humanlab_core.design.own_rules import MAX_RULES, RULE, TASK_NAME, own_task
from humanlab_core.design.setting import Setting, settings_of
from humanlab_core.design.tasks import TASKS, Task
from humanlab_core.design.value_checks import (
    Flag,
    Lines,
    ListOf,
    Moment,
    Name,
    Number,
    OneOf,
    Text,
    TomlTable,
    WebAddress,
    Whole,
)
from humanlab_core.stimuli.words import languages

PRESETS: dict[str, dict[str, Any]] = {
    "class": {
        "sizes": [4, 10, 25],
        "task_order": "shuffled",
        "rademacher_blocks": 4,
        "describe_random_labels": False,
        "probes": 15,
        "question_display": "one_by_one",
        "sampling": "distinct",
        "study_seconds": 45,
        "filler_questions": 2,
        "findings_error": "both_sides",
        "expected_students": 45,
    },
    "paper": {},
    "precise": {
        "probes": 10,
        "students_per_side": 2,
        "sampling": "distinct",
        "task_order": "shuffled",
    },
    "pilot": {},
}
# Defaults that came after a release: for each key, its value under each preset that has one.
# Only new studies get them. A stored study or a downloaded file that lacks the key takes `Spec`'s.
NEWER_DEFAULTS: dict[str, dict[str, Any]] = {
    "shuffle_features": dict.fromkeys(PRESETS, True),
    "studied_probes": {"class": 3},
    "picture_scale": dict.fromkeys(PRESETS, ""),
}
PRESET_NAMES = {
    "class": "Class: three sizes and many questions, for 30 to 60 students in one lesson",
    "paper": "Paper: the published design, with one question for each rule",
    "precise": "Precise: ten questions for each rule, so narrower intervals",
    "pilot": "Pilot: the authors’ first design, which they gave up",
}
RECRUITER_NAMES = {
    "none": "None",
    "course": "Course credit",
    "prolific": "Prolific",
    "sona": "SONA",
}

PILOT_WARNING = (
    "In the pilot design one student sits both sides. The paper's authors gave it up because "
    "people recognised the probe the second time, which makes them look more stable than they are."
)

SLUG = Name(
    r"[a-z0-9][a-z0-9_-]{0,49}", str.lower, "Use up to 50 letters (a to z), digits or hyphens"
)


def preset_values(preset: str) -> dict[str, Any]:
    """What a new study gets in place of `Spec`'s defaults."""
    newer = {key: values[preset] for key, values in NEWER_DEFAULTS.items() if preset in values}
    return PRESETS[preset] | newer


def random_seed() -> int:
    return secrets.randbits(48)


@dataclass(frozen=True)
class Spec:
    """Every key of a study file. The defaults are the paper's.

    Making one checks nothing, so that a stored study loads fast; `parse_spec` checks the values.
    A study stored before a key existed takes its default, which must therefore change nothing.
    To give new studies another, add it to `NEWER_DEFAULTS`.
    """

    # fmt: off
    slug: Annotated[str, Setting(
        SLUG, "Short name",
        "For addresses and commands. If empty, made from the title.",
        section="file", exported=True,
    )]
    title: Annotated[str, Setting(
        Text(200, required=True), "Title",
        "Students see it, so do not hint at the rules.",
        section="main", editable=True, exported=True,
    )]
    preset: Annotated[str, Setting(
        OneOf(PRESET_NAMES), "Preset", section="main", exported=True
    )] = "paper"
    language: Annotated[str, Setting(
        OneOf(languages()), "Students’ language",
        "Outside English, the pages and the words are model-translated.",
        section="main", exported=True
    )] = "en"
    rehearsal: Annotated[bool, Setting(
        Flag(), "Rehearsal: admit simulated students, and mark all data as simulated",
        section="file", exported=True,
    )] = False
    # It would give away the draws, and their order, which is the order of arrival.
    seed: Annotated[int, Setting(
        Whole(0, 2**63 - 1), "Seed",
        "It fixes every draw, so keep it from students. Random if empty.",
        section="file", secret=True,
    )] = field(default_factory=random_seed)
    sizes: Annotated[list[int], Setting(
        ListOf(Whole(2, 100), 1, 20), "Sample sizes, n",
        "The full side studies n examples, and the reduced side one fewer.",
        section="samples", exported=True,
    )] = field(default_factory=lambda: [3, 5, 7, 10, 15, 20, 25])
    tasks: Annotated[list[str], Setting(
        ListOf(TASK_NAME, 0, 10), "Tasks with a hidden rule",
        "These measure stability. Each adds one part to the questionnaire.",
        section="tasks", exported=True,
    )] = field(default_factory=lambda: ["SSS", "SWD", "SSD", "SWS"])
    task_order: Annotated[str, Setting(
        OneOf({"fixed": "As listed", "shuffled": "Shuffled for each draw"}), "Their order",
        section="tasks", exported=True,
    )] = "fixed"
    shuffle_features: Annotated[bool, Setting(
        Flag(), "On figures, vary from draw to draw which features a rule uses",
        "So no type owes its place to a striking feature. Untick to give the class one rule.",
        section="tasks", exported=True,
    )] = False
    rademacher: Annotated[list[str], Setting(
        ListOf(TASK_NAME, 0, 2, repeats=True), "Tasks with random labels",
        "These measure Rademacher complexity, and come last.",
        section="tasks", exported=True,
    )] = field(default_factory=lambda: ["RW", "RS"])
    rademacher_blocks: Annotated[int, Setting(
        Whole(1, 8), "Parts with random labels",
        "With more than one, each student sits every such task, at different sizes.",
        section="tasks", exported=True,
    )] = 1
    describe_random_labels: Annotated[bool, Setting(
        Flag(), "Ask for a description after random labels too", section="tasks", exported=True
    )] = True
    probes: Annotated[int, Setting(
        Whole(1, 50), "Questions for each rule",
        "Probes, the same on both sides.",
        section="samples", exported=True,
    )] = 1
    studied_probes: Annotated[int, Setting(
        Whole(0, 20), "Studied examples among them",
        "Asked besides the probes, unmarked. They measure overfitting.",
        section="samples", exported=True,
    )] = 0
    question_display: Annotated[str, Setting(
        DISPLAY, "Questions come",
        "On one page, people compare them with each other.",
        section="samples", exported=True,
    )] = "together"
    students_per_side: Annotated[int, Setting(
        Whole(1, 20), "Students on each side",
        "Two or more show chance disagreement.",
        section="samples", exported=True,
    )] = 1
    sampling: Annotated[str, Setting(
        OneOf({"iid": "Items may repeat", "distinct": "No item repeats"}), "Sampling",
        "Among one task’s examples and probes.",
        section="samples", exported=True,
    )] = "iid"
    findings_error: Annotated[str, Setting(
        OneOf({"full_side": "The full side’s", "both_sides": "Both sides’"}), "Error in findings",
        "The paper uses the full side’s. Both sides give twice the answers.",
        section="samples", exported=True,
    )] = "full_side"
    training: Annotated[str, Setting(
        TRAINING, "Examples come",
        "With feedback, students guess each one’s group, which gives learning curves.",
        section="timing", exported=True,
    )] = "together"
    rounds: Annotated[int, Setting(
        ROUNDS, "Rounds of feedback",
        "Passes through the same examples.",
        section="timing", exported=True,
    )] = 1
    example_order: Annotated[str, Setting(
        EXAMPLE_ORDER, "Order in a round",
        "Blocked shows all of one group, and then the other.",
        section="timing", exported=True,
    )] = "shuffled"
    study_seconds: Annotated[int, Setting(
        STUDY_SECONDS, "Seconds to study",
        "For each set, if its examples come together.",
        section="timing", exported=True,
    )] = 120
    finish_early: Annotated[bool, Setting(
        Flag(), "Let students go on before the clock runs out", section="timing", exported=True
    )] = False
    filler_questions: Annotated[int, Setting(
        SUMS, "Sums after each set",
        "They clear short-term memory. 0 leaves them out.",
        section="timing", exported=True,
    )] = 10
    min_filler_accuracy: Annotated[float, Setting(
        Number(0, 1), "Share of sums to get right",
        "0 to 1; 0 excludes nobody.",
        section="timing", exported=True,
    )] = 0
    recall: Annotated[bool, Setting(
        Flag(), "Ask about the studied examples too, after the probes",
        section="samples", exported=True,
    )] = False
    abandon_minutes: Annotated[float, Setting(
        Number(0.01, 10_080), "Minutes of silence",
        "Then the seat is offered again.",
        section="timing", editable=True, exported=True,
    )] = 15
    # This and `pictures` are paths on someone's computer, so they are not exported.
    words: Annotated[str, Setting(
        Text(500), "File of word norms"
    )] = ""
    word_column: Annotated[str, Setting(
        Text(200), "Column of words",
        "Leave empty to have it found.",
        section="words", exported=True,
    )] = ""
    rating_column: Annotated[str, Setting(
        Text(200), "Column of ratings",
        "Leave empty to have it found.",
        section="words", exported=True,
    )] = ""
    sheet: Annotated[str, Setting(
        Text(200), "Sheet",
        "If a workbook has several.",
        section="words", exported=True,
    )] = ""
    encoding: Annotated[str, Setting(
        Text(40), "Encoding",
        "For text that is not Unicode, such as Windows-1250. You are asked if it matters.",
        section="words", exported=True,
    )] = ""
    # Struck for being unfit to show, so not exported.
    struck_words: Annotated[list[str], Setting(
        ListOf(Text(100), 0, 5000, repeats=True), "Words to leave out",
        "With commas between them.",
        section="words",
    )] = field(default_factory=list)
    pictures: Annotated[str, Setting(
        Text(500), "Pictures and their table"
    )] = ""
    picture_scale: Annotated[str, Setting(
        OneOf({
            "": "Ask me if they differ",
            "each": "Each fills the frame",
            "common": "One scale for all, so sizes differ",
        }),
        "Their size",
        "To change it later, choose the pictures again.",
        section="pictures", exported=True,
    )] = "each"
    attribute_columns: Annotated[list[str], Setting(
        Lines(Text(200), 0, 200), "Columns that are attributes",
        "One to a line: the models see only these. You are asked if there is doubt.",
        section="pictures", exported=True,
    )] = field(default_factory=list)
    rules: Annotated[list[dict[str, Any]], Setting(
        ListOf(RULE, 0, MAX_RULES, repeats=True), "Your own rules", exported=True
    )] = field(default_factory=list)
    conditions: Annotated[list[dict[str, Any]], Setting(
        ListOf(CONDITION, 0, MAX_CONDITIONS, repeats=True), "Conditions", exported=True
    )] = field(default_factory=list)
    instructions: Annotated[str, Setting(
        INSTRUCTIONS, "Your own instructions",
        "Shown below the standard ones, and part of every export.",
        section="instructions", exported=True,
    )] = ""
    checks: Annotated[list[dict[str, Any]], Setting(
        ListOf(CHECK, 0, MAX_CHECKS, repeats=True), "Checks of understanding", exported=True
    )] = field(default_factory=list)
    ask_age: Annotated[bool, Setting(
        Flag(), "Ask for their age", section="questions", exported=True
    )] = False
    ask_gender: Annotated[bool, Setting(
        Flag(), "Ask for their gender", section="questions", exported=True
    )] = False
    ask_first_language: Annotated[bool, Setting(
        Flag(), "Ask for their first language", section="questions", exported=True
    )] = False
    ask_done_before: Annotated[bool, Setting(
        Flag(), "Ask whether they have done this before", section="questions", exported=True
    )] = False
    questions: Annotated[list[dict[str, Any]], Setting(
        ListOf(QUESTION, 0, MAX_QUESTIONS, repeats=True), "Your own questions", exported=True
    )] = field(default_factory=list)
    expected_students: Annotated[int, Setting(
        Whole(2, 100_000), "Students you expect",
        "Not a limit, but the Room warns of far more.",
        section="estimate", editable=True, exported=True,
    )] = 300
    # The three texts name people, so they are not exported.
    consent: Annotated[str, Setting(
        Text(20_000, lines=9), "Consent",
        "What may be shown, the time, how to withdraw and your contact are added below this.",
        section="texts", editable=True,
    )] = ""
    contact: Annotated[str, Setting(
        Text(1000, lines=2), "Contact",
        "A name and e-mail address, for students’ questions.",
        section="contact", editable=True,
    )] = ""
    debrief: Annotated[str, Setting(
        Text(20_000, lines=9), "Debrief",
        "Shown on the last page.",
        section="texts", editable=True,
    )] = ""
    result_at_end: Annotated[bool, Setting(
        Flag(), "Show each student their result as soon as they finish",
        "For a study that runs over days. They see the rules, and may pass them on to others.",
        section="texts", editable=True, exported=True,
    )] = False
    retention_days: Annotated[int, Setting(
        Whole(0, 3650), "Days to keep codes and recruiter ids",
        "Students can withdraw for this long.",
        section="texts", editable=True, exported=True,
    )] = 90
    recruiter: Annotated[str, Setting(
        OneOf(RECRUITER_NAMES), "Recruiter",
        "Course credit asks for a student number at the end. A Prolific or SONA address below "
        "chooses that recruiter for you.",
        section="recruiter", exported=True,
    )] = "none"
    closes_at: Annotated[str, Setting(
        Moment(), "Close by itself at",
        "It stops those who are still answering, too. Leave empty to close it yourself.",
        section="recruiter", editable=True,
    )] = ""
    # The two addresses grant payment or credit.
    completion_url: Annotated[str, Setting(
        WebAddress(), "Completion address",
        "Prolific’s ends with cc= and a code. SONA’s is the client-side one, which ends with "
        "survey_code=XXXX.",
        section="recruiter", editable=True, secret=True,
    )] = ""
    decline_url: Annotated[str, Setting(
        WebAddress(), "Address for those who decline",
        "If your recruiter gives you one.",
        section="recruiter", editable=True, secret=True,
    )] = ""
    # fmt: on

    @classmethod
    def from_preset(cls, **values: Any) -> Self:
        return cls(**preset_values(values.get("preset", "paper")) | values)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def one_student_a_draw(self) -> bool:
        return self.preset == "pilot"

    @property
    def closing_time(self) -> datetime | None:
        return datetime.fromisoformat(self.closes_at) if self.closes_at else None

    @property
    def closing_in_words(self) -> str:
        """The same in every language, as in 2027-03-01 18:00 (UTC+01:00)."""
        return f"{self.closing_time:%Y-%m-%d %H:%M (%Z)}" if self.closing_time else ""

    @property
    def several_random_blocks(self) -> bool:
        return self.rademacher_blocks > 1 and bool(self.rademacher)

    def most_studied_probes(self, task: str) -> int:
        """A draw asks fewer if its two sides share fewer examples.

        Where roles keep examples and probes apart, they are different items and do not compare.
        """
        return 0 if self.known_tasks[task].role_column else self.studied_probes

    @property
    def asks_studied(self) -> bool:
        return any(map(self.most_studied_probes, self.tasks))

    @property
    def gives_feedback(self) -> bool:
        return self.training == "feedback"

    @property
    def ever_gives_feedback(self) -> bool:
        """In the study itself or, if it has conditions, in any of them."""
        return any(sat.gives_feedback for sat in self.by_condition.values())

    @property
    def ever_blocks_examples(self) -> bool:
        sittings = self.by_condition.values()
        return any(sat.gives_feedback and sat.example_order == "blocked" for sat in sittings)

    @property
    def ever_on_the_clock(self) -> bool:
        return not all(sat.gives_feedback for sat in self.by_condition.values())

    @property
    def tests_both_sides(self) -> bool:
        return self.findings_error == "both_sides"

    def in_condition(self, name: str) -> Self:
        """The study as that condition's students sit it. One with no conditions has only "".

        >>> from humanlab import study_design
        >>> spec = study_design(conditions=[{"name": "a", "study_seconds": 30}, {"name": "b"}])
        >>> spec.in_condition("a").study_seconds, spec.in_condition("b").study_seconds
        (30, 120)
        """
        if not self.conditions:
            return self
        condition = {each["name"]: each for each in self.conditions}[name]
        checks = [check for check in self.checks if (check.get("condition") or name) == name]
        changes = changes_of(condition)
        if changes.get("training", self.training) == "together":
            changes |= WITHOUT_FEEDBACK
        return replace(self, conditions=[], checks=checks, **changes)

    @property
    def condition_names(self) -> list[str]:
        return [condition["name"] for condition in self.conditions] or [""]

    @property
    def by_condition(self) -> dict[str, Self]:
        return {name: self.in_condition(name) for name in self.condition_names}

    @property
    def varied(self) -> dict[str, dict[str, Any]]:
        """For each condition, its value of every setting in which the conditions differ."""
        specs = self.by_condition
        first, *others = specs.values()
        keys = [k for k in KEYS if any(getattr(other, k) != getattr(first, k) for other in others)]
        return {name: {key: getattr(spec, key) for key in keys} for name, spec in specs.items()}

    @property
    def conditions_in_words(self) -> dict[str, str]:
        return {name: in_words(settings) for name, settings in self.varied.items()}

    @cached_property
    def closing_questions(self) -> list[ClosingQuestion]:
        ready = [question for question in READY_MADE if getattr(self, f"ask_{question.name}")]
        return ready + [ClosingQuestion(**question) for question in self.questions]

    @cached_property
    def known_tasks(self) -> dict[str, Task]:
        """The built-in tasks and the study's own rules, by name."""
        return TASKS | {rule["name"]: own_task(rule) for rule in self.rules}

    @cached_property
    def used_tasks(self) -> dict[str, Task]:
        return {name: self.known_tasks[name] for name in self.tasks + self.rademacher}


SETTINGS = settings_of(Spec)
KEYS = tuple(SETTINGS)
ADMINISTRATIVE_KEYS = tuple(key for key, setting in SETTINGS.items() if setting.editable)
SECRET_KEYS = tuple(key for key, setting in SETTINGS.items() if setting.secret)
TABLE_KEYS = tuple(
    key for key, of in SETTINGS.items() if isinstance(getattr(of.check, "item", None), TomlTable)
)
