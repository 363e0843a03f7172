"""What humanlab stores, for how long, and whether an export may hold it.

The export selects its fields from here, the ethics pack prints this, and a test fails on a field
that is missing from it. A setting is private unless its own declaration says otherwise.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from humanlab_core.design.spec import SETTINGS


class Export(StrEnum):
    YES = "Yes"
    RENAMED = "Under new random ids"
    ON_REQUEST = "Only on an admin’s request"
    BUT_WORDS = "Yes, but a student’s own words only on an admin’s request"
    PRIVATE = "Never"


class Kept(StrEnum):
    LINK = "{days} after the student’s last answer (or the time that they agreed to, if it differs)"
    ANSWERS = "As long as the study, unless the student withdraws"
    STUDY = "As long as the study"
    GAME = "Until its owner deletes the game"
    OWNER = "Until its owner removes it"
    SITE = "As long as the site"


class Stored(NamedTuple):
    """`fields` gives each model's field names, with spaces between them."""

    what: str
    kept: Kept
    export: Export
    fields: Mapping[str, str]


ABOUT_STUDENTS = [
    Stored(
        "A random link and a personal code, with which a student carries on or withdraws",
        Kept.LINK,
        Export.PRIVATE,
        {"Participant": "token code"},
    ),
    Stored(
        "The student’s Prolific or SONA id, in a study that recruits there. An admin can list "
        "the ids of those who finished, with no answers, to pay or credit them",
        Kept.LINK,
        Export.PRIVATE,
        {"Participant": "recruiter_id"},
    ),
    Stored(
        "The student number, in a study for course credit, if the student gives it at the end. "
        "An admin can download the numbers, sorted, with no answers or times",
        Kept.LINK,
        Export.PRIVATE,
        {"Participant": "student_number"},
    ),
    Stored(
        "Whether the student chose the sitting by screen reader. Nothing of such a sitting is "
        "in any result or export",
        Kept.ANSWERS,
        Export.PRIVATE,
        {"Participant": "screen_reader"},
    ),
    Stored(
        "After a withdrawal, a keyed hash of the link, the code and any recruiter id, tied to no "
        "answer. It confirms the erasure, stops that id from taking part again, and keeps that "
        "browser from the examples that it has shown. After declining, a hash of the unused link",
        Kept.LINK,
        Export.PRIVATE,
        {"Tombstone": "digest study expires_on"},
    ),
    Stored(
        "Which consent text and retention time the student agreed to, and when",
        Kept.ANSWERS,
        Export.PRIVATE,
        {"Participant": "consent joined_at retention_days"},
    ),
    Stored(
        "When the student last answered and when they finished, and whether they hold a seat",
        Kept.ANSWERS,
        Export.PRIVATE,
        {"Participant": "step_started_at silent_since finished_at holds_seat"},
    ),
    Stored(
        "Serial numbers that tie a student’s answers to each other and to a seat in the design",
        Kept.ANSWERS,
        Export.RENAMED,
        {
            "Participant": "id seat",
            "Block": "participant",
            "Guess": "block",
            "StepRecord": "participant",
            "Seat": "id draw",
            "Draw": "id",
        },
    ),
    Stored(
        "The student’s condition, and the examples, sums and questions that they were shown",
        Kept.ANSWERS,
        Export.YES,
        {
            "Block": "position kind task side positive_name negative_name examples sums questions "
            "recall_questions rounds",
            "Seat": "side condition",
            "Draw": "n",
        },
    ),
    Stored(
        "How the student sorted the items, their answers to the sums, and their confidence",
        Kept.ANSWERS,
        Export.YES,
        {"Block": "responses recall_responses sum_answers confidence"},
    ),
    Stored(
        "In training with feedback, each guess, its time, and how long its feedback took to come",
        Kept.ANSWERS,
        Export.YES,
        {"Guess": "round trial item label response seconds feedback_delay late"},
    ),
    Stored(
        "Choices on a page of questions that the student left unsent, until that page is sent",
        Kept.ANSWERS,
        Export.PRIVATE,
        {"Participant": "draft"},
    ),
    Stored(
        "How far the student got, how long each step took, how long the page was out of view, "
        "how long the examples were in view, and any study time lost",
        Kept.ANSWERS,
        Export.YES,
        {
            "Participant": "step turn instructions_seconds",
            "Block": "ready_seconds study_seconds filler_seconds classify_seconds recall_seconds "
            "describe_seconds hidden_seconds study_hidden_seconds study_lost_seconds spoilt "
            "study_seen_seconds train_seconds",
        },
    ),
    Stored(
        "How long each answer took, where questions come one at a time",
        Kept.ANSWERS,
        Export.YES,
        {"Block": "response_seconds recall_response_seconds"},
    ),
    Stored(
        "How many sums were wrong, whether the student is left out of the results, and a "
        "researcher’s reason for that, from a fixed list",
        Kept.ANSWERS,
        Export.YES,
        {"Participant": "wrong_sums excluded exclusion_reason"},
    ),
    Stored(
        "Which answers were given after the rules had been shown, and so are left out",
        Kept.ANSWERS,
        Export.YES,
        {"Participant": "late", "Block": "late recall_late description_late"},
    ),
    Stored(
        "Whether a researcher has picked a description to be shown on a slide",
        Kept.ANSWERS,
        Export.PRIVATE,
        {"Block": "picked"},
    ),
    Stored(
        "The rule in the student’s own words, and a copy in which a researcher has blanked names",
        Kept.ANSWERS,
        Export.ON_REQUEST,
        {"Block": "description cleared_description"},
    ),
    Stored(
        "How many tries the student needed for any check of understanding",
        Kept.ANSWERS,
        Export.YES,
        {"Participant": "wrong_tries"},
    ),
    Stored(
        "The answers to any closing questions, such as age or gender",
        Kept.ANSWERS,
        Export.ON_REQUEST,
        {"Participant": "closing_answers"},
    ),
    Stored(
        "A researcher’s code for each description, such as “the true rule” or “memorised”",
        Kept.ANSWERS,
        Export.YES,
        {"Block": "code"},
    ),
    Stored(
        "The answer to any step that a lab has added to the questionnaire, and its time",
        Kept.ANSWERS,
        Export.BUT_WORDS,
        {"StepRecord": "step kind values"},
    ),
    Stored(
        "A machine’s answers to the student’s questions, if a researcher has replayed and saved "
        "one. A language model’s prompts and replies hold nothing that the student answered",
        Kept.ANSWERS,
        Export.PRIVATE,
        {"MachineBlock": "id machine block responses chances exchanges"},
    ),
]

ABOUT_THE_STUDY = [
    Stored(
        "The design, and the words or pictures with their attributes",
        Kept.STUDY,
        Export.YES,
        {"Study": "slug settings state", "Material": "name items attributes columns file_names"},
    ),
    Stored(
        "The join code, consent texts, uploaded files, the order in which seats were given, and "
        "which studies are classes of one course",
        Kept.STUDY,
        Export.PRIVATE,
        {
            "Study": "id join_code revision consent words_confirmed created_at",
            "ConsentText": "id text mentions_reveal",
            "TaughtClass": "study course",
            "Material": "id study display uploaded norms notes",
            "Picture": "name content",
            "Draw": "study number samples",
            "Seat": "study place vacant",
            "Participant": "study",
            "Block": "id display",
            "Guess": "id",
            "StepRecord": "id",
        },
    ),
    Stored(
        "Whether the results are shown to students, since when, and the slides’ read-only link",
        Kept.STUDY,
        Export.PRIVATE,
        {"Study": "revealed first_revealed_at share_token"},
    ),
    Stored(
        "The name and settings of each machine that a researcher has replayed and saved",
        Kept.STUDY,
        Export.PRIVATE,
        {"Machine": "id study name learner settings"},
    ),
    Stored(
        "How well each model predicts the class, as means over five students or more",
        Kept.STUDY,
        Export.PRIVATE,
        {"LastComparison": "study version rows notes"},
    ),
    Stored(
        "Staff roles, and a log of their exports, design changes and erasures. It names no student",
        Kept.SITE,
        Export.PRIVATE,
        {
            "Membership": "id study user role",
            "PasswordLink": "user number made_by",
            "AuditEntry": "id at study study_slug actor action detail",
        },
    ),
    Stored(
        "When the server last ran, so that its own pauses cost no student a seat; its public "
        "address; and when a phone last tested it",
        Kept.SITE,
        Export.PRIVATE,
        {
            "Heartbeat": "id last_beat paused_from paused_until",
            "Tunnel": "id address moved_at is_up problem",
            "RoomCheck": "id address at",
        },
    ),
]

THE_GAME = Stored(
    "The psychic game, which belongs to no study: each player’s random link and guesses",
    Kept.GAME,
    Export.PRIVATE,
    {
        "Game": "id owner join_code language phase first_bits second_bits created_at",
        "Player": "id game token first_guess first_score winner second_guess second_score",
    },
)

COMPARISONS = Stored(
    "A researcher’s saved comparisons, and the answers and design from exports that they uploaded",
    Kept.OWNER,
    Export.PRIVATE,
    {
        "Comparison": "id owner title by first created_at",
        "ComparisonSource": "id comparison study upload",
        "UploadedExport": "id owner file_name checksum content students simulated has_design "
        "created_at",
    },
)

DECLARED = [*ABOUT_STUDENTS, *ABOUT_THE_STUDY, THE_GAME, COMPARISONS]

EXPORTED_SETTINGS = tuple(key for key, setting in SETTINGS.items() if setting.exported)


def exportable(model: str, *, on_request: bool = False) -> list[str]:
    """The fields of a model that an export may read."""
    barred = {Export.PRIVATE} if on_request else {Export.PRIVATE, Export.ON_REQUEST}
    allowed = (stored for stored in DECLARED if stored.export not in barred)
    return [field for stored in allowed for field in stored.fields.get(model, "").split()]
