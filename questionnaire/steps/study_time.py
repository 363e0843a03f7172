"""How long a block's examples were seen, and whether that spoils the block.

Only the page can know, so its report decides. The study time is seen, hidden (the screen was
off, or on something else) or lost (the examples were not on the page at all). With no report
these stay null, and the block counts unless the server knows that the examples were kept away, or
the page did not last to the end of their time.

While the clock runs, `study_lost_seconds` is what the server knows so far, and null until the
examples go out. `study_seen_seconds` is then 0 if the page that started the clock will report.
"""

from typing import Any

from humanlab_core.design.spec import Spec
from questionnaire.models import Block
from questionnaire.steps.page_report import PageReport

Changes = dict[str, Any]

COLUMNS = (
    *("study_seconds", "study_seen_seconds", "study_hidden_seconds", "study_lost_seconds"),
    *("hidden_seconds", "spoilt"),
)

# A block is spoilt when more than both of these was lost,
TOLERATED_SECONDS = 3
TOLERATED_SHARE = 0.1
# or when more than that was hidden, and less than this share of the time was seen.
LEAST_SHARE_SEEN = 0.5


def tolerated_seconds(spec: Spec) -> float:
    return max(TOLERATED_SECONDS, TOLERATED_SHARE * spec.study_seconds)


def at_the_start(report: PageReport) -> Changes:
    return {"study_seen_seconds": None if report.study_seen_seconds is None else 0}


def kept_away(spec: Spec, block: Block, seconds: float) -> Changes:
    """The server knows that the student went without the examples for this long."""
    lost = round(max(block.study_lost_seconds or 0, seconds), 3)
    return {"study_lost_seconds": lost, "spoilt": block.spoilt or lost > tolerated_seconds(spec)}


def at_the_end(spec: Spec, block: Block, seconds: float | None, overrun: float | None) -> Changes:
    """The verdict when the clock stops after `seconds`, which a report then overrules.

    `overrun` is None if the examples' own page stopped it. Otherwise it is how long after the
    deadline some other request did.
    """
    if block.study_lost_seconds is None:  # the examples never went out
        return {"study_seen_seconds": 0, "study_lost_seconds": seconds, "spoilt": True}
    # With no script, a reload just as the time ends is no sign that the page had gone.
    had_script = block.study_seen_seconds is not None
    page_is_gone = overrun is not None and (had_script or overrun > tolerated_seconds(spec))
    return {
        "study_seen_seconds": None,
        "study_lost_seconds": block.study_lost_seconds if block.spoilt else None,
        "spoilt": block.spoilt or page_is_gone,
    }


def as_reported(spec: Spec, block: Block, report: PageReport) -> Changes:
    """The verdict once the clock has stopped. Of several tabs, the one that saw most decides."""
    seen, hidden = report.study_seen_seconds, report.study_hidden_seconds
    if seen is None or hidden is None or seen < (block.study_seen_seconds or 0):
        return {}
    given_up = (report.study_left_seconds or 0) if spec.finish_early else 0
    allowed = round(max(0, spec.study_seconds - given_up), 3)
    seen = min(seen, allowed)
    hidden = round(min(hidden, allowed - seen), 3)
    lost = round(max(0, allowed - seen - hidden), 1)  # any finer is the timers' jitter
    tolerated = tolerated_seconds(spec)
    return {
        "study_seconds": allowed,
        "study_seen_seconds": seen,
        "study_hidden_seconds": hidden,
        "study_lost_seconds": lost,
        "spoilt": lost > tolerated or (hidden > tolerated and seen < LEAST_SHARE_SEEN * allowed),
    }
