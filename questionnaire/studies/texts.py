"""The consent and debrief texts: a study's own, or the defaults in its language."""

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from humanlab_core.design.screen_reader import is_for_screen_reader
from humanlab_core.design.spec import Spec
from humanlab_core.steps.sequence import stated_minutes
from questionnaire.seating.recruiters import RECRUITERS


def default_consent(spec: Spec) -> str:
    with translation.override(spec.language):
        if spec.recruiter != "none":  # they come for pay or credit
            choice = _("Taking part is your choice, and you can stop at any time.")
        else:
            choice = _("Taking part is your choice, and has no effect on any grade.")
        return _(
            "This is a study of how people learn from examples. You will look at examples sorted "
            "into two groups, do some simple sums, and then sort some items yourself.\n\n"
            "%(choice)s We do not ask for your name. We store your answers, how long you take, and "
            "how long this page is out of view. The answers may be published, with nothing that "
            "identifies you.\n\n"
            "Some details of the study are explained only at the end."
        ) % {"choice": choice}


def default_debrief(spec: Spec, revealed: bool = False) -> str:
    with translation.override(spec.language):
        plea = _("Please keep this to yourself until everyone has finished.")
        paragraphs = [] if revealed else [plea]
        if spec.tasks and spec.one_student_a_draw:
            paragraphs.append(
                _(
                    "You met each hidden rule twice, the second time with one more example. "
                    "Comparing your answers tells us how much a single example matters."
                )
            )
        elif spec.tasks and not is_for_screen_reader(spec):
            paragraphs.append(
                _(
                    "Someone else gets the same examples as you, give or take one. Comparing "
                    "your answers tells us how much a single example matters."
                )
            )
        if spec.rademacher:
            paragraphs.append(
                _(
                    "At the end there was no rule to find: a coin toss put each example in its "
                    "group. This measures how well people can learn pure chance, and it works "
                    "only if you do not know beforehand. If it felt impossible, that was not you."
                )
            )
        if spec.conditions:
            paragraphs.append(
                _(
                    "This study has several versions, and chance chose yours. Comparing them "
                    "tells us what helps people to learn."
                )
            )
        return "\n\n".join(paragraphs)


def consent_text(spec: Spec) -> str:
    """All that a student agrees to: the wording, and the facts that follow from the settings."""
    recruiter = RECRUITERS.get(spec.recruiter)
    with translation.override(spec.language):
        facts = {
            "minutes": stated_minutes(spec),
            "days": spec.retention_days,
            "recruiter": recruiter and recruiter.name,
            "contact": spec.contact,
        }
        paragraphs = [
            spec.consent or default_consent(spec),
            _(
                "Afterwards you may be shown your own result. The results may also be shown to a "
                "class or shared by a link, with no names. That can include how you sorted the "
                "items, and words of yours that a researcher has read and picked. Another "
                "participant may see where your answers differed from theirs, but not who you are."
            ),
            ngettext(
                "It takes up to about %(minutes)s min. You can withdraw on any page, or later "
                "with your personal code, and your answers are then erased. The code is kept for "
                "%(days)s day. After that we can no longer tell which answers are yours.",
                "It takes up to about %(minutes)s min. You can withdraw on any page, or later "
                "with your personal code, and your answers are then erased. The code is kept for "
                "%(days)s days. After that we can no longer tell which answers are yours.",
                spec.retention_days,
            )
            % facts,
        ]
        if spec.closing_questions:
            paragraphs.append(
                _(
                    "At the end there are a few more questions, which may be about you. You can "
                    "leave out any of them. No other participant sees your answers to them."
                )
            )
        if recruiter:
            kept = _("Your %(recruiter)s id is kept for the same time.") % facts
            scrambled = _(
                "If you withdraw, we keep only a scrambled form of it, so that it cannot be used "
                "twice."
            )
            paragraphs.append(f"{kept} {scrambled}")
        if spec.recruiter == "course":
            paragraphs.append(
                _(
                    "For course credit, you can give your student number at the end. Your teacher "
                    "gets a list of the numbers, with no answers or times. Yours is stored with "
                    "your code, for the same time, and is in no results or published data. "
                    "Withdrawing erases it, so you may then get no credit."
                )
            )
        if spec.closing_time:
            closing = _("The study closes at %(time)s. Finish before then.")
            paragraphs.append(closing % {"time": spec.closing_in_words})
        if spec.contact:
            paragraphs.append(_("Contact: %(contact)s") % facts)
        return "\n\n".join(paragraphs)


def debrief_text(spec: Spec, revealed: bool = False) -> str:
    return spec.debrief or default_debrief(spec, revealed)
