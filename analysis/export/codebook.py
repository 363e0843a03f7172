"""The export's tables, and what each column means. A column means the same in every table."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

Cell = str | int | float | bool | None
Row = tuple[Cell, ...]


class Column(NamedTuple):
    type: Literal["string", "integer", "number", "boolean"]
    meaning: str


class ExportTable(NamedTuple):
    name: str
    one_row_for: str
    heading: str

    @property
    def columns(self) -> list[str]:
        return self.heading.split()


TRIALS = ExportTable(
    "trials",
    "each item that a student sorted",
    "kind task n draw side participant probe label response included seat attempt spoilt "
    "simulated provisional block item both_sides seconds late correct condition round trial "
    "feedback_delay",
)
EXAMPLES = ExportTable(
    "examples",
    "each labelled example that a student was shown",
    "participant block task position item label simulated",
)
FILLER = ExportTable(
    "filler",
    "each sum that a student answered",
    "participant block position left operation right answer correct simulated",
)
BLOCKS = ExportTable(
    "blocks",
    "each block that a student reached",
    "participant block kind task n draw side positive_name negative_name examples_shown included "
    "spoilt confidence code ready_seconds study_seconds filler_seconds classify_seconds "
    "recall_seconds describe_seconds hidden_seconds study_hidden_seconds study_lost_seconds "
    "simulated study_seen_seconds late description_late kinds train_seconds",
)
PARTICIPANTS = ExportTable(
    "participants",
    "each student who agreed and has not withdrawn",
    "participant draw seat side n finished attempt included steps_done sums_answered "
    "filler_accuracy seconds_per_sum instructions_seconds total_seconds hidden_seconds simulated "
    "exclusion_reason late condition check_tries",
)
DESCRIPTIONS = ExportTable(
    "descriptions",
    "each rule that a student described in words",
    "participant block task code cleared description simulated",
)
QUESTIONS = ExportTable(
    "questions",
    "each closing question that a student answered",
    "participant question number text simulated",
)
STEPS = ExportTable(
    "steps",
    "each value that was stored by a step with no table of its own",
    "participant step step_kind block name content withheld simulated",
)
TASKS = ExportTable(
    "tasks",
    "each task, with its rule",
    "task kind domain attribute low high kinds label_column role_column title difficulty",
)
LABELS = ExportTable(
    "labels",
    "each picture in each task that has a column of labels or of roles",
    "task item file_name label category role",
)
ITEMS = ExportTable("items", "each attribute of each item", "domain item file_name attribute value")
CODEBOOK = ExportTable("codebook", "each column of each table", "table column type meaning")

APOSTROPHE = (
    "In CSV, text that starts with =, +, - or @ and is no number has an apostrophe put before it, "
    "so that no spreadsheet runs it as a formula."
)
COLUMNS = {
    "participant": Column("string", "A student. The id is random, and new in each export."),
    "draw": Column("string", "The samples and probes that two sides share. Random, and new too."),
    "seat": Column("string", "A place in a draw, which a replacement takes over. Random too."),
    "side": Column(
        "string",
        "reduced studies n - 1 examples of a stability task, and full studies all n. "
        "A participant in the pilot design sits both.",
    ),
    "kind": Column(
        "string",
        "stability (labels follow a rule), rademacher (labels are coin flips), studied (one of a "
        "stability task's examples, asked among its probes), recall (all of them, asked after) or "
        "training (a guess at an example's group, before its feedback).",
    ),
    "task": Column("string", "The task's name, as in the tasks table."),
    "n": Column(
        "integer",
        "The size of the full sample, on both sides. With random labels, the block's own.",
    ),
    "block": Column(
        "integer", "The block's place in the student's questionnaire, from 1. Empty outside one."
    ),
    "probe": Column(
        "integer",
        "The question's place, from 1. A stability probe is the same on both sides. For a guess "
        "in training, the example's position in the examples table.",
    ),
    "round": Column("integer", "For a guess in training: the pass through the examples, from 1."),
    "trial": Column(
        "integer", "For a guess in training: its place in the block, from 1, through all rounds."
    ),
    "feedback_delay": Column(
        "number",
        "Seconds from a guess to its feedback, by the student's browser. Empty where not measured.",
    ),
    "position": Column(
        "integer", "The place in the block, from 1. Examples show grouped by label."
    ),
    "item": Column("string", "The word, the number or the picture's name, as in the items table."),
    "label": Column("integer", "The right answer, 1 or -1. Empty for a probe with no true label."),
    "response": Column("integer", "The student's answer, 1 or -1."),
    "seconds": Column(
        "number",
        "The time for which the question was in view before its answer, by the student's browser. "
        "If they went back to it, all its showings are added. Empty where not measured: with "
        "questions together, with no script, and for simulated students.",
    ),
    "included": Column(
        "boolean",
        "false where the student is excluded, for their sums or by a researcher, or, in a block "
        "and its trials, where the block was spoilt or the answer late. The measures leave "
        "these out.",
    ),
    "late": Column(
        "boolean",
        "The items were sorted after the rules had been revealed to the class. For a "
        "participant: they had not finished by then.",
    ),
    "description_late": Column(
        "boolean", "The description and the confidence were given after the rules were revealed."
    ),
    "exclusion_reason": Column(
        "string",
        "Why the student is excluded: sums, for missing min_filler_accuracy, or a researcher's "
        "reason: inattentive, not_genuine, ineligible, technical, test or other. Else empty.",
    ),
    "attempt": Column(
        "integer",
        "1 for the first who finished in the seat, and so on. Empty if unfinished or late.",
    ),
    "spoilt": Column(
        "boolean",
        "Too much of the block's study time was lost, or the examples were in view for less "
        "than half of it.",
    ),
    "provisional": Column("boolean", "The study had not closed: more answers could come."),
    "both_sides": Column("boolean", "The findings on error use both sides, not only the full one."),
    "simulated": Column("boolean", "The study is a rehearsal: treat its data as simulated."),
    "left": Column("integer", "The sum's first number."),
    "operation": Column("string", "add or subtract."),
    "right": Column("integer", "The sum's second number."),
    "answer": Column("integer", "What the student typed."),
    "correct": Column(
        "boolean", "The answer was right: the response equals the label, or the sum is right."
    ),
    "positive_name": Column("string", "The letter that the student saw for the label 1."),
    "negative_name": Column("string", "The letter that the student saw for the label -1."),
    "examples_shown": Column(
        "boolean", "The examples went out before their clock had run out, or one was guessed at."
    ),
    "confidence": Column("integer", "From 1 (guessing) to 5 (certain)."),
    "code": Column(
        "string",
        "A researcher's reading of the description: true_rule, part, other_rule, memorised or "
        "none. Empty if nobody has coded it.",
    ),
    **{
        f"{step}_seconds": Column(
            "number", f"Time on the {step} step. Empty if not ended, or unknown."
        )
        for step in ("instructions", "ready", "train", "filler", "classify", "recall", "describe")
    },
    "study_seconds": Column(
        "number",
        "How long the study clock ran: the time seen, hidden and lost together. "
        "Empty if not ended, or unknown.",
    ),
    "hidden_seconds": Column(
        "number", "Time with the page out of view. Empty where no script ran to report it."
    ),
    "study_seen_seconds": Column(
        "number",
        "Time with the examples in view, as the student's browser measured it. Empty if unknown, "
        "as with no script. After a change of tab or device it covers one of them only.",
    ),
    "study_hidden_seconds": Column(
        "number", "Study time with the screen off or on something else. Empty if unknown."
    ),
    "study_lost_seconds": Column(
        "number",
        "Study time without the examples on the page: lost to the network, the server or a "
        "closed page. Empty if unknown.",
    ),
    "finished": Column("boolean", "The student answered every block, before any reveal."),
    "steps_done": Column("integer", "How many steps the student ended, after consent."),
    "sums_answered": Column("integer", "How many sums the student answered."),
    "filler_accuracy": Column("number", "The share of those that were right, from 0 to 1."),
    "seconds_per_sum": Column("number", "Time on the filler steps, for each sum answered."),
    "total_seconds": Column("number", "Time on all the steps that the student ended."),
    "condition": Column("string", "The student's condition. Empty in a study that has none."),
    "check_tries": Column(
        "integer",
        "How often the student answered the check of understanding, with any try that was right. "
        "Empty if they answered none.",
    ),
    "question": Column("string", "The closing question's name. A skipped one has no row."),
    "number": Column("number", "The answer, if the question asks for a number."),
    "text": Column("string", f"The choice, or the student's own words. {APOSTROPHE}"),
    "cleared": Column("boolean", "A researcher has read the text for names, and blanked any."),
    "description": Column("string", f"The student's own words. They can name people. {APOSTROPHE}"),
    "step": Column("integer", "The step's place in the student's questionnaire, from 1."),
    "step_kind": Column("string", "The kind of step, as its page's data-step names it."),
    "name": Column("string", "What the step calls the value. KIND_seconds is the step's time."),
    "content": Column(
        "string",
        "The value: text as it is, and anything else as JSON. Text may be the student's own "
        f"words, as a description is. {APOSTROPHE}",
    ),
    "withheld": Column(
        "boolean", "The value may be the student's own words, and those were not asked for."
    ),
    "domain": Column("string", "The set that items are drawn from, such as shapes or words."),
    "attribute": Column(
        "string",
        "A numeric property of the items, such as a shape's alpha (higher is blunter) or a word's "
        "valence (higher is more pleasant). Empty where a rule or an item has none.",
    ),
    "low": Column("number", "The lowest value of the attribute labelled 1. Empty for no limit."),
    "high": Column("number", "The highest value of the attribute labelled 1. Empty for no limit."),
    "kinds": Column(
        "string",
        "The kinds of figure labelled 1, each as its values of square, large and filled. With "
        "shuffle_features, a block's own are a rearrangement of its task's.",
    ),
    "label_column": Column("string", "The column of a lab's table that gave the labels."),
    "role_column": Column("string", "The column of a lab's table that gave the roles."),
    "title": Column("string", "What the results call the task."),
    "difficulty": Column(
        "string", "simple or difficult, where the findings count the rule as one."
    ),
    "category": Column("string", "The item's label as the lab's table spells it."),
    "role": Column("string", "What the item may be: example, probe, both or neither."),
    "file_name": Column("string", "The name under which a lab's own picture was uploaded."),
    "value": Column("number", "The item's value of the attribute."),
}


def codebook_rows(tables: Iterable[ExportTable]) -> Iterator[Row]:
    return ((table.name, name, *COLUMNS[name]) for table in tables for name in table.columns)
